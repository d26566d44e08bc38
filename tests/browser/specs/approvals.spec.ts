import { expect, test } from '../support/test'

test('the card shows exactly what would run, for as long as it is asked', async ({
  app,
  paddock,
  openSandbox,
}) => {
  await openSandbox('exact')
  const { card } = app

  await test.step('the part that no rule covers is marked', async () => {
    const call = paddock.ask('exact', 'ls . && rm -rf dist', { NODE_ENV: 'test' })
    await expect(card.command).toHaveText('ls . && rm -rf dist')
    await expect(card.marked).toHaveText('rm -rf dist')
    await expect(card.environment).toContainText('NODE_ENV=test')
    await expect(card.root).toContainText('in ~/code/exact')
    await app.audit('card')
    await card.deny('not now')
    expect(await call.result()).toMatchObject({ exitCode: -1, stderr: expect.stringContaining('not now') })
    await expect(card.root).toBeHidden()
  })

  await test.step('unseen characters get signs, and HTML stays text', async () => {
    const call = paddock.ask('exact', 'touch "a\u202eb\u200b\x1b[2K\r" "<img src=x><b>c</b>"\ntouch d')
    await expect(card.command).toContainText('"aU+202EbU+200BESC[2KCR" "<img src=x><b>c</b>"↵')
    expect(await card.root.textContent()).not.toMatch(/[\u202e\u200b]/)
    await expect(card.root.locator('img, b')).toHaveCount(0)
    await app.audit('card-signs')
    call.leave()
    await expect(card.root).toBeHidden()
  })

  await test.step('a card goes when its caller does, or the command line answers', async () => {
    await app.go(/^Approvals/)
    const left = paddock.ask('exact', 'touch left')
    await expect(app.card.command).toHaveText('touch left')
    await app.audit('approvals')
    left.leave()
    await expect(app.page.getByText('Nothing is waiting for you')).toBeVisible()

    const answered = paddock.ask('exact', 'touch answered')
    await expect(app.card.command).toHaveText('touch answered')
    const [request] = await paddock.json<{ id: string }[]>('approvals')
    await paddock.run('approve', request?.id ?? '')
    await expect(app.card.root).toBeHidden()
    expect(await answered.result()).toMatchObject({ exitCode: 0 })
    expect(await paddock.shell('exact', 'ls')).toBe('answered\n')
  })
})

test('Always adds the rule that it shows, and the command asks no more @remote', async ({
  app,
  paddock,
  openSandbox,
}) => {
  const sandbox = await openSandbox('always')
  const call = paddock.ask('always', 'mkdir -p one')
  await expect(app.card.always).toHaveText('Always allow mkdir -p one')
  await app.card.widen('mkdir -p *')
  await expect(app.card.always).toHaveText('Always allow mkdir -p *')
  await app.audit('card-widen')
  await app.card.always.click()
  expect(await call.result()).toMatchObject({ exitCode: 0 })

  await sandbox.show('Settings')
  await expect(sandbox.rules.root.getByRole('listitem')).toHaveText([/allow\s+mkdir -p \*/])
  expect(await paddock.ask('always', 'mkdir -p two').result()).toMatchObject({ exitCode: 0 })
})

test('Activity streams output, says who decided and can be searched, and rules decide', async ({
  app,
  paddock,
  openSandbox,
}) => {
  const sandbox = await openSandbox('logged')
  await sandbox.show('Activity')
  await paddock.ask('logged', 'ls -a').result()
  await expect(sandbox.entries).toHaveText([/ls -a.*decided by rule “ls \*”/s])

  const call = paddock.ask(
    'logged',
    'echo early; until rm go 2>/dev/null; do sleep 0.1; done; echo late; exit 3',
  )
  await app.card.allowOnce()
  const newest = sandbox.entries.first()
  await expect(newest.getByRole('log')).toHaveText('early')
  await expect(newest).toContainText('Running')
  await expect(newest).toContainText('decided by you (browser)')
  await paddock.shell('logged', 'touch go')
  await call.result()
  await expect(newest.getByRole('log')).toHaveText('early late')
  await expect(newest).toContainText('exit 3')

  paddock.ask('logged', 'rm -r src')
  await app.card.deny('We need that.')
  await expect(newest).toContainText(/rm -r src.*Denied.*We need that\./s)
  await app.audit('activity')

  await sandbox.search.fill('ls -a')
  await expect(sandbox.entries).toHaveText([/ls -a/])
  await sandbox.search.fill('no such thing')
  await expect(sandbox.panel).toContainText('Nothing matches')

  await app.go('All activity')
  await sandbox.search.fill('rm -r src')
  await expect(sandbox.entries).toHaveText([/· logged/])
  await app.audit('all-activity')

  await test.step('rules are edited and tried in the window', async () => {
    await app.showSandbox('logged')
    const { rules } = sandbox
    await sandbox.show('Settings')
    await rules.try('git -C . restore f')
    await expect(rules.verdict).toContainText('Would ask')
    await rules.add('Allow', 'git *')
    await expect(rules.verdict).toContainText('Would run')
    await rules.add('Deny', 'git restore *')
    await expect(rules.verdict).toContainText('Would be denied')
    await app.audit('rules')
    expect(await paddock.ask('logged', 'git restore f').result()).toMatchObject({ exitCode: -1 })

    await rules.remove('git restore *')
    await expect(rules.verdict).toContainText('Would run')
    // The second click of a double click meets the next rule, which must stay.
    await rules.rule('git *').getByRole('button', { name: 'Remove' }).dispatchEvent('click', { detail: 2 })
    await rules.add('Allow', 'make *')
    await expect(rules.rule('git *')).toBeVisible()
    await rules.try('git status; touch x')
    await expect(rules.verdict.locator('mark')).toHaveText('touch x')
  })
})
