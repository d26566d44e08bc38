import type { Page } from '@playwright/test'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Network } from '../pages/network'
import type { Paddock } from '../support/paddock'
import { expect, refusedRequest, test } from '../support/test'

const lockFile = new URL('../../../frontend/package-lock.json', import.meta.url)
const lock = JSON.parse(readFileSync(lockFile, 'utf8')) as { packages: Record<string, { version: string }> }

/** Shows a text, and takes a new one with no load of the page. */
const program = (text: string) =>
  `document.querySelector('h1').textContent = '${text}'\nimport.meta.hot.accept()\n`

test('Vite inside reloads hot, and its page cannot use the API', async ({
  app,
  paddock,
  openSandbox,
  expectedErrors,
}) => {
  const folder = paddock.folder('code/site')
  writeFileSync(join(folder, 'package.json'), '{"private": true, "type": "module"}')
  writeFileSync(
    join(folder, 'index.html'),
    '<link rel="icon" href="data:,"><h1></h1><script type="module" src="/main.js"></script>',
  )
  writeFileSync(join(folder, 'main.js'), program('Before'))
  const sandbox = await openSandbox('site')
  const network = new Network(app.page)
  await sandbox.show('Ports')
  await expect(sandbox.panel).toContainText('No server is listening')

  await paddock.shell(
    'site',
    `npm install --no-audit --no-fund vite@${lock.packages['node_modules/vite']?.version}`,
  )
  void paddock.run('exec', 'site', '--', 'node_modules/.bin/vite')
  await expect(network.server(5173)).toContainText(/vite|node/)
  await expect(app.page.getByRole('tab', { name: 'Ports' })).toHaveText('Ports 1')

  const connected = app.page
    .context()
    .waitForEvent('console', (message) => message.text() === '[vite] connected.')
  const site = await network.tabFrom(network.server(5173).getByRole('button', { name: 'Open' }))

  await test.step('a file that is edited on the computer changes the page in place', async () => {
    await expect(site.getByRole('heading')).toHaveText('Before')
    await connected
    const loaded = await site.evaluate(() => performance.timeOrigin)
    writeFileSync(join(folder, 'main.js'), program('After'))
    await expect(site.getByRole('heading')).toHaveText('After')
    expect(await site.evaluate(() => performance.timeOrigin)).toBe(loaded)
  })

  await test.step('the page changes nothing, and learns nothing', async () => {
    expectedErrors.push(refusedRequest, /CORS policy|net::ERR_FAILED|WebSocket connection|frame-ancestors/)
    const call = paddock.ask('site', 'touch approved')
    await expect(app.card.command).toHaveText('touch approved')
    const { id = '' } = (await paddock.state()).approvals[0] ?? {}
    const before = await protectedState(paddock)
    const { api, token } = await paddock.ui()
    const answer = `${api}/v1/${paddock.remote ?? 'local'}/approvals/${id}/answer`

    expect(
      await site.evaluate(() => [
        window.opener as unknown,
        document.referrer,
        document.cookie,
        sessionStorage.length,
        localStorage.length,
      ]),
    ).toEqual([null, '', '', 0, 0])
    // Not even with the token, should it ever get out.
    expect(await site.evaluate(callAPI, { api, answer, token })).toEqual({
      read: 'refused',
      answer: 'refused',
      blind: 'opaque',
      socket: 'refused',
    })
    await expect((await postForm(site, answer)).locator('body')).toContainText('forbidden')

    await site.evaluate(
      (src) =>
        new Promise((onload) =>
          document.body.append(Object.assign(document.createElement('iframe'), { src, onload })),
        ),
      api,
    )
    await expect.poll(() => site.frames()[1]?.url()).toMatch(/^chrome-error:/)

    // A tab that the page opens inherits the storage of the page's own, which the app opened.
    const [opened] = await Promise.all([
      site.waitForEvent('popup'),
      site.evaluate((url) => void window.open(url), api),
    ])
    await expect(opened.getByText('This page has no access to Paddock.')).toBeVisible()
    expect(await protectedState(paddock)).toEqual(before)

    // The same answer does count from the app's own page.
    expect(await app.page.evaluate(callAPI, { api, answer, token })).toMatchObject({
      read: 200,
      answer: 200,
      socket: 'open',
    })
    expect(await call.result()).toMatchObject({ exitCode: 0 })
  })
})

/** What only a person may change. */
async function protectedState(paddock: Paddock) {
  const { approvals, settings, revisions } = await paddock.state()
  return { approvals, settings, rules: [revisions.rules, revisions.hostRules], log: revisions.activity }
}

/** Runs in a page: reads the state, approves a request in two ways, and follows the events. */
async function callAPI({ api, answer, token }: Record<'api' | 'answer' | 'token', string>) {
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' }
  const post = { method: 'POST', headers, body: '{"verdict": "allow"}' }
  const outcome = (request: Promise<Response>) =>
    request.then(
      ({ status, type }) => status || type,
      () => 'refused',
    )
  return {
    read: await outcome(fetch(`${api}/v1/state`, { headers })),
    answer: await outcome(fetch(answer, post)),
    blind: await outcome(fetch(answer, { ...post, mode: 'no-cors', credentials: 'include' })),
    socket: await new Promise((resolve) => {
      const socket = new WebSocket(`${api.replace('http', 'ws')}/v1/events`, ['paddock', `token.${token}`])
      socket.onopen = () => resolve('open')
      socket.onerror = () => resolve('refused')
    }),
  }
}

/** Posts a form whose text is JSON, and returns the tab with the reply. */
async function postForm(page: Page, action: string) {
  const reply = page.waitForEvent('popup')
  await page.evaluate((action) => {
    const form = Object.assign(document.createElement('form'), {
      action,
      method: 'post',
      enctype: 'text/plain',
      target: '_blank',
    })
    form.append(
      Object.assign(document.createElement('input'), {
        name: '{"verdict": "allow", "reason": "',
        value: '"}',
      }),
    )
    document.body.appendChild(form).submit()
  }, action)
  return reply
}

test('a page opens on a click alone, and a database’s port is forwarded on one @remote', async ({
  app,
  paddock,
  openSandbox,
  expectedErrors,
}) => {
  const sandbox = await openSandbox('serving')
  const { card, page } = app
  const network = new Network(page)
  const tabs = () => page.context().pages().length
  const path = '/authorize?state=a%2Bb~c*&scope=x+y&next=%2F%3Cb%3E'
  const address = `http://localhost:28015${path}`
  await sandbox.show('Ports')

  await test.step('an error leaves the card, and no tab', async () => {
    expectedErrors.push(refusedRequest)
    await paddock.shell('serving', `xdg-open '${address}'`)
    await expect(card.part('Address')).toHaveText(address)
    await expect(card.part('Host')).toHaveText('localhost:28015')
    expect(tabs()).toBe(1)
    await card.button('Open in browser').click()
    await expect(card.root.getByRole('alert')).toContainText('Nothing listens on port 28015')
    await expect.poll(tabs).toBe(1)
  })

  await test.step('a well-known port says why it waits', async () => {
    const echo = 'require("http").createServer((request, w) => w.end(request.url)).listen(28015, "127.0.0.1")'
    void paddock.run('exec', 'serving', '--', 'node', '-e', echo)
    const server = network.server(28015)
    await expect(server).toContainText(/node.*Not forwarded.*expect a database/s)
    await app.audit('ports-and-page')
    await server.getByRole('button', { name: 'Forward' }).click()
    const url = await server.locator('code').innerText()
    expect(await (await fetch(`${url}/rows`)).text()).toBe('/rows')
    await server.getByRole('button', { name: 'Stop forwarding' }).click()
    await expect(server).toContainText('You turned its forwarding off')
    await expect(fetch(url)).rejects.toThrow()
  })

  await test.step('the click opens the exact address, with no way back', async () => {
    const tab = await network.tabFrom(card.button('Open in browser'))
    await expect(tab.locator('body')).toHaveText(path)
    expect(await tab.evaluate(() => [window.opener as unknown, document.referrer])).toEqual([null, ''])
    await tab.close()
    await expect(card.root).toBeHidden()
  })

  await test.step('Dismiss opens nothing, and the log has both', async () => {
    await sandbox.show('Activity')
    await paddock.shell('serving', `xdg-open 'https://login.example/start?state=secret'`)
    await card.button('Dismiss').click()
    await expect(sandbox.entries).toHaveText([/login\.example\/start\s+Dismissed/, /authorize\s+Opened/])
    expect(tabs()).toBe(1)
  })

  await test.step('a card names its own answers, and its detail stays text', async () => {
    // The guard remembers a hook that was kept, and this test runs twice on the one folder.
    const hook = paddock.remote ? '.git/hooks/pre-push' : '.git/hooks/pre-commit'
    await paddock.shell(
      'serving',
      `git init -q && printf '#!/bin/sh\\necho "<b>hi</b>\\033"' > ${hook} && chmod +x ${hook}`,
    )
    await expect(card.part('Detail')).toContainText('echo "<b>hi</b>ESC"')
    await expect(card.root.getByRole('button')).toHaveText([
      'Collapse',
      'Allow the change',
      'Discard the change',
    ])
    await app.audit('keep')
    await card.button('Allow the change').click()
    await expect(card.root).toBeHidden()
    expect(await paddock.shell('serving', `cat ${hook}`)).toContain('<b>hi</b>')

    await paddock.shell('serving', `printf '\\necho more\\n' >> ${hook}`)
    await expect(card.part('Diff').getByRole('row').last()).toHaveText(/\+\s*echo more/)
    await app.audit('hook-diff')
    await card.button('Collapse').click()
    await expect(card.root.getByRole('button')).toHaveText(['Expand'])
    await app.audit('hook-collapsed')
    await card.button('Expand').click()
    await card.button('Discard the change').click()
    await expect(card.root).toBeHidden()
  })
})
