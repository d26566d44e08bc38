import { existsSync, writeFileSync } from 'node:fs'
import { availableParallelism, cpus, totalmem } from 'node:os'
import { join } from 'node:path'
import { SandboxPage } from '../pages/sandbox'
import { stage } from '../support/stage'
import { expect, refusedRequest, test } from '../support/test'

const MB = 1024 ** 2

test('a sandbox gets the folders, caps and mode of the form', async ({ app, paddock }) => {
  const live = paddock.folder('code/blog')
  const readOnly = paddock.folder('notes/specs')
  writeFileSync(join(readOnly, 'plan.txt'), 'the plan')
  await app.open()
  const form = await app.newSandbox()
  await form.addFolder('~/code/blog')
  await form.addFolder('~/notes/specs', 'Read-only')
  await expect(form.name).toHaveValue('blog')

  await form.cpu.press('End')
  expect([cpus().length, availableParallelism()]).toContain(Number(await form.cpu.inputValue()))
  await form.memory.press('End')
  expect(Number(await form.memory.inputValue())).toBeLessThanOrEqual(totalmem())

  await form.cpu.fill('1')
  await form.memory.fill(String(512 * MB))
  await form.root.getByRole('slider', { name: 'Disk' }).fill(String(3072 * MB))
  await form.option('Agent', 'Shell').check()
  await form.option('Commands', 'Always ask').check()
  await app.page.reload()
  // The size that the window first opens at, less its title bar.
  await app.page.setViewportSize({ width: 1100, height: 690 })
  for (const part of [form.option('Access to ~/code/blog', 'Live'), form.option('Agent', 'Shell'), form.cpu])
    await expect(part).toBeInViewport({ ratio: 1 })
  await app.audit('new-sandbox')
  await form.start.click()

  await expect(new SandboxPage(app.page, 'blog').state).toHaveText('Running')
  expect(await paddock.sandboxes()).toMatchObject([
    {
      name: 'blog',
      approval: 'approval-always',
      folders: [
        { path: live, mode: 'rw' },
        { path: readOnly, mode: 'ro' },
      ],
      limits: { cpus: { value: 1 }, memory: { value: 512 * MB }, disk: { value: 3072 * MB } },
    },
  ])
  expect(await paddock.shell('blog', `touch post.md && cat ${readOnly}/plan.txt`)).toBe('the plan')
  expect(existsSync(join(live, 'post.md'))).toBe(true)
  await expect(paddock.shell('blog', `touch ${readOnly}/no`)).rejects.toThrow('Read-only file system')
  await app.newSandbox()
  await expect(form.name).toHaveValue('sandbox')
})

test('bad input is explained, and leaves no sandbox', async ({ app, paddock, expectedErrors }) => {
  expectedErrors.push(refusedRequest)
  await paddock.run('create', 'taken', '--isolation', 'host')
  await app.open()
  const form = await app.newSandbox()

  await form.name.fill('my shop!')
  await expect(form.problem).toContainText('Use only letters, digits')
  await expect(form.start).toBeDisabled()
  await form.name.fill('taken')
  await expect(form.problem).toContainText('exists already. Choose another name.')
  await expect(form.start).toBeDisabled()
  await form.name.fill('fine')

  await form.addFolder('~/code/nowhere')
  await form.start.click()
  await expect(form.problem).toContainText('code/nowhere does not exist')
  await expect(form.problem).toContainText('Check the path')
  await form.removeFolder('~/code/nowhere')

  const missing = stage().image.replace('fixture', 'missing')
  await form.showMore()
  await form.image.fill(missing)
  await form.start.click()
  await expect(form.problem).toContainText(`${missing} does not exist`)
  await expect(form.problem).toContainText('Check its name and tag')
  await expect(form.problem).toBeInViewport()
  await app.audit('bad-input')

  await expect(app.entry('fine')).toBeHidden()
  expect(await paddock.sandboxes()).toMatchObject([{ name: 'taken' }])
  expect(await paddock.podman('ps', '--all', '--quiet')).toBe('')
})
