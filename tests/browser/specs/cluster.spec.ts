import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { newLaptop } from '../support/laptop'
import { expect, test } from '../support/test'

// The system tests add a real cluster. This one's API has empty namespaces, and "locked" lacks a right.
test('a cluster is chosen from the kubeconfig, and checked before anything is made @local', async ({
  app,
}) => {
  const written: string[] = []
  const cluster = createServer((request, response) => {
    void text(request).then((body) => {
      const { url = '', method } = request
      const answer = (status: number, value: object) =>
        response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(value))
      if (url.includes('selfsubjectaccessreviews'))
        return answer(201, { status: { allowed: !/"locked".*"exec"/.test(body) } })
      if (url.includes('dryRun')) return answer(201, { spec: { storageClassName: 'standard' } })
      if (method !== 'GET') written.push(url)
      return answer(url.includes('paddock-service') ? 404 : 403, {})
    })
  })
  await once(cluster.listen(0, '127.0.0.1'), 'listening')
  const home = newLaptop()
  const kubeconfig = (home.env.KUBECONFIG = join(home.env.PADDOCK_HOME ?? '', 'kubeconfig'))
  const server = `http://127.0.0.1:${(cluster.address() as AddressInfo).port}`
  writeFileSync(
    kubeconfig,
    JSON.stringify({
      'current-context': 'staging',
      clusters: [{ name: 'one', cluster: { server } }],
      contexts: [
        { name: 'arn:aws:eks:1:cluster/main', context: { cluster: 'one' } },
        { name: 'staging', context: { cluster: 'one', namespace: 'locked' } },
      ],
    }),
  )
  try {
    await app.open(home)
    await app.page.getByRole('radio', { name: 'Remote' }).check()
    await app.page.getByRole('button', { name: 'Use a Kubernetes cluster…' }).click()
    const form = app.page.getByRole('form', { name: 'Cluster' })
    const button = (name: string) => form.getByRole('button', { name })
    const namespace = form.getByRole('textbox', { name: 'Namespace' })
    await expect(form.getByRole('option')).toHaveText(['arn:aws:eks:1:cluster/main', 'staging'])
    await expect(namespace).toHaveValue('locked')
    await button('Check').click()
    await expect(form.getByRole('alert')).toContainText('you may not create and get pods/exec')
    await expect(button('Create and connect')).toBeHidden()

    await form.getByRole('combobox', { name: 'Context' }).selectOption('arn:aws:eks:1:cluster/main')
    await expect(namespace).toHaveValue('default')
    await namespace.fill('agents')
    await button('Check').click()
    await expect(form.getByRole('list', { name: 'Paddock will create' }).getByRole('listitem')).toHaveText([
      /ServiceAccount/,
      /Role /,
      /RoleBinding/,
      /PersistentVolumeClaim/,
      /Deployment/,
    ])
    await expect(button('Create and connect')).toBeEnabled()
    await app.audit('remote-cluster')

    await namespace.fill('others')
    await expect(button('Create and connect')).toBeHidden()
    expect(written).toEqual([])
  } finally {
    cluster.close()
    await home.run('quit')
  }
})
