import type { State } from '../../../frontend/src/api/types'
import { Network } from '../pages/network'
import { expect, refusedRequest } from '../support/test'
import { test } from '../support/website'

test('hosts are answered on cards, and changed in Activity and Settings', async ({
  app,
  paddock,
  openSandbox,
  website,
  expectedErrors,
}) => {
  const sandbox = await openSandbox('asking')
  const { card, page } = app
  const network = new Network(page)
  const [first, second, third] = await Promise.all([website(), website(), website()])
  const curl = (...hosts: string[]) =>
    paddock.shell(
      'asking',
      `curl -sS -Z --parallel-immediate ${hosts.map((host) => `http://${host}`).join(' ')}`,
    )
  await sandbox.show('Activity')

  await test.step('of several hosts, one is left out and waits on', async () => {
    const both = curl(first.host, second.host)
    await card.host(second.host).uncheck()
    await card.host(first.host).uncheck()
    await expect(card.button('Allow until it stops')).toBeDisabled()
    await card.host(first.host).check()
    await expect(card.root).toContainText('in asking')
    await app.audit('hosts-card')
    await card.button('Allow until it stops').dblclick()
    await expect(card.part('Host')).toHaveText(second.host)
    await card.deny('Use the first.', 'Always deny')
    expect(await both).toContain('hello')
    expect(await both).toContain('Use the first.')
  })

  await test.step('Activity counts, and one click allows or blocks', async () => {
    await expect(network.traffic(first.host)).toContainText(
      /Allowed.*your answer · 1 allowed, 0 refused · \d+ B sent, [1-9]\d+ B received/s,
    )
    await expect(network.traffic(second.host)).toContainText(/Blocked.*0 allowed, 1 refused/s)
    await expect(sandbox.entries.first()).toContainText(/Denied.*asked to connect.*Use the first\./s)
    await app.audit('hosts')

    await network.traffic(second.host).getByRole('button', { name: 'Put on localhost inside' }).click()
    await expect(page.getByRole('dialog')).toContainText('Replace your deny rule?')
    await page.getByRole('dialog').getByRole('button', { name: 'Allow it' }).click()
    await expect(network.traffic(second.host).getByText('Allowed', { exact: true })).toBeVisible()
    await expect(network.traffic(second.host)).toContainText(`also as localhost:${second.port}`)
    await network.traffic(first.host).getByRole('button', { name: 'Block' }).click()
    await expect(network.traffic(first.host)).toContainText('Your rule blocks it')
    await expect(network.traffic(first.host)).toContainText(/Blocked.*Last allowed/s)
    expect(await curl(first.host)).toContain('Paddock blocked')
    await expect(network.traffic(first.host)).toContainText('1 allowed, 1 refused')
    await network.traffic(first.host).getByRole('button', { name: 'Allow' }).click()
    await expect(network.traffic(first.host)).toContainText('Your rule allows it')
    expect(await curl(first.host, `localhost:${second.port}`)).toBe('hellohello')
  })

  await test.step('Always stores a rule, which is listed with the others and can be removed', async () => {
    await sandbox.show('Settings')
    const waiting = curl(third.host)
    await card.button('Always allow').click()
    expect(await waiting).toBe('hello')
    await expect(network.rule(third.host)).toContainText('Yours')
    await expect(network.rules).toContainText('Package registry')
    await network.rule(third.host).getByRole('button', { name: 'Remove' }).click()
    await expect(network.rule(third.host)).toBeHidden()

    await network.rules.getByLabel(`A port of ${paddock.remote ?? 'this computer'}`).fill(String(third.port))
    await network.rules.getByRole('button', { name: 'Put on localhost inside' }).click()
    await expect(network.rules.getByLabel(`A port of ${paddock.remote ?? 'this computer'}`)).toBeEmpty()
    expect(await curl(`localhost:${third.port}`)).toBe('hello')
  })

  await test.step('a global deny overrules an allow', async () => {
    expectedErrors.push(refusedRequest)
    await app.go('Settings')
    await network.addRule('Deny', 'not a host')
    await expect(network.rules.getByRole('alert')).toContainText('is not a host')
    await network.addRule('Deny', first.host)
    await expect(network.rule(first.host)).toContainText('deny')
    await (await app.showSandbox('asking')).show('Settings')
    await expect(network.rule(first.host)).toHaveText([/deny.*Global/s, /allow.*Overruled/s])
    expect(await curl(first.host)).toContain('Paddock blocked')
    await network.rules.scrollIntoViewIfNeeded()
    await app.audit('host-rules')
  })

  await test.step('the mode applies at once, and a switch that fails goes back', async () => {
    await network.mode('Off').check()
    await expect(network.rules).toContainText('The network is off')
    expect(await curl(third.host)).toContain('has no network')
    const agent = page.getByRole('switch', { name: 'Use my SSH agent' })
    await agent.click()
    await expect(page.getByRole('alert')).toContainText('no SSH agent')
    await expect(agent).not.toBeChecked()
  })
})

test('Activity shows an interrupted command, and Settings a network that is half set up', async ({
  app,
  paddock,
  openSandbox,
}) => {
  // The redirect fails only on a kernel with no packet filter.
  await app.page.routeWebSocket(/\/v1\/events/, (window) =>
    window.connectToServer().onMessage((message) => {
      const event = JSON.parse(String(message)) as { state?: State }
      for (const sandbox of event.state?.sandboxes ?? []) sandbox.netProblem = 'no packet filter'
      window.send(JSON.stringify(event))
    }),
  )
  const sandbox = await openSandbox('cut', '--approval', 'allow-always')
  await sandbox.show('Settings')
  const warning = sandbox.panel.getByRole('alert').filter({ hasText: 'no packet filter' })
  await expect(warning).toContainText('Only programs that use HTTPS_PROXY')
  await warning.scrollIntoViewIfNeeded()
  await app.audit('not-redirected')

  await sandbox.show('Activity')
  const command = paddock
    .ask('cut', 'sleep 999')
    .result()
    .catch(() => undefined)
  await expect(sandbox.entries.first()).toContainText('Running')
  await paddock.run('stop', 'cut')
  await command
  await expect(sandbox.entries.first()).toContainText('Interrupted')
})

// These names are never allowed, so nothing looks them up.
test('a card that grows takes no click at once, and keeps a host left out @remote', async ({
  app,
  paddock,
  openSandbox,
}) => {
  const { card, page } = app
  // The service lets a card grow for moments only, so the test holds back its first, smaller form.
  let grow = () => {}
  await page.routeWebSocket(/\/v1\/events/, (window) => {
    let grown = false
    window.connectToServer().onMessage((message) => {
      const event = JSON.parse(String(message)) as { state?: State }
      const [asked] = event.state?.approvals ?? []
      grow = () => {
        grown = true
        window.send(message)
      }
      if (asked && !grown) {
        const hosts = asked.hosts?.filter((host) => !host.startsWith('c.'))
        Object.assign(asked, { id: 'earlier', hosts, subject: hosts?.join(', ') })
      }
      window.send(JSON.stringify(event))
    })
  })
  await openSandbox('growing')
  const refused = paddock.shell(
    'growing',
    'curl -sS -Z --parallel-immediate http://a.example http://b.example http://c.example',
  )
  await expect.poll(async () => (await paddock.state()).approvals[0]?.hosts).toHaveLength(3)
  await card.host('b.example:80').uncheck()
  await card.button('Always allow').click({ trial: true })

  await page.clock.install()
  await page.clock.pauseAt(Date.now() + 60_000)
  grow()
  await expect(card.host('c.example:80')).toBeChecked()
  await expect(card.host('b.example:80')).not.toBeChecked()
  await expect(card.button('Always allow')).toBeDisabled()
  await page.clock.resume()

  await card.deny('First these.')
  await expect(card.part('Host')).toHaveText('b.example:80')
  await card.deny('Then that.')
  expect(await refused).toMatch(/b\.example:80: the user denied it \(Then that\.\)/)
  expect(await refused).toMatch(/c\.example:80: the user denied it \(First these\.\)/)
})

test.afterEach(async ({ paddock }) => {
  for (const { host } of await paddock.json<{ host: string }[]>('net', 'rules', '--global'))
    await paddock.run('net', 'rm', '--global', host)
})
