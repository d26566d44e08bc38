import { RulesEditor } from '../pages/rules'
import { ChatModel } from '../support/chat-model'
import { expect, refusedRequest } from '../support/test'
import { test } from '../support/website'

interface Key {
  id: string
  limited: boolean
  sandboxes: string[]
}

test('a card shows under its own call, and a replaced key keeps its grant', async ({
  app,
  paddock,
  website,
  openSandbox,
}) => {
  const model = new ChatModel()
  const { port } = await website(model.answer)
  const { page } = app
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const talk = page.getByRole('log', { name: 'Conversation' })
  async function ask(command: string) {
    model.will({ calls: [['exec', { command }]] })
    await page.getByRole('textbox', { name: 'Message' }).fill('go')
    await button('Send').click()
    await expect(talk.getByRole('article')).toContainText(command)
  }
  const sandbox = await openSandbox('two', '--approval', 'approval-always')
  await paddock.run('chat', 'two', '--save', '--base-url', `http://127.0.0.1:${port}/v1`, '--model', 'small')
  await paddock.feed(
    'made-up-old',
    'secret',
    'set',
    'own',
    '--env',
    'OWN_KEY',
    '--host',
    `127.0.0.1:${port}`,
    '--sandbox',
    'two',
  )
  const keys = await paddock.json<Key[]>('secret', 'ls')
  await sandbox.show('Agent')

  await button('Model: small').click()
  await page.getByPlaceholder('Type here to replace it').fill('made-up-new')
  await expect(page.getByRole('form', { name: 'Model' })).toContainText('Granted to: two.')
  await app.audit('grants-model')
  await button('Use this model').click()
  await expect(page.getByRole('form', { name: 'Model' })).toBeHidden()
  expect(await paddock.json<Key[]>('secret', 'ls')).toEqual(keys)

  await ask('touch first')
  await button('New conversation').click()
  await ask('touch second')
  await expect(talk).not.toContainText('touch first')
  await expect(page.getByText('Not from this conversation')).toBeVisible()
  await app.audit('grants-cards')
  model.will({ words: ['Made it.'] })
  await talk.getByRole('button', { name: 'Allow once' }).click()
  await expect(talk).toContainText('Made it.')
  expect(await paddock.shell('two', 'ls')).toBe('second\n')
  await expect(app.card.root).toContainText('touch first')
  await paddock.run('secret', 'rm', 'own')
})

test('the key forms grant only what was chosen in them', async ({ app, paddock, openSandbox }) => {
  const { page } = app
  await paddock.run('create', 'other')
  await openSandbox('chosen')
  await app.go('Keys')
  const stored = async (id: string) =>
    (await paddock.json<Key[]>('secret', 'ls')).find((key) => key.id === id)
  const importing = page.getByRole('region', { name: 'Import a .env file' })
  const form = page.getByRole('form', { name: 'Change openai' })
  const row = page
    .getByRole('region', { name: 'Stored keys' })
    .getByRole('listitem')
    .filter({ hasText: 'OPENAI_API_KEY' })

  await test.step('choosing a file stores nothing', async () => {
    await importing.locator('input[type=file]').setInputFiles({
      name: '.env',
      mimeType: 'text/plain',
      buffer: Buffer.from('OPENAI_API_KEY=made-up-o'),
    })
    await importing.getByRole('radio', { name: 'Only those chosen' }).check()
    await importing.getByRole('checkbox', { name: 'chosen' }).check()
    await app.audit('grants-import')
    expect(await stored('openai')).toBeUndefined()
    await importing.getByRole('button', { name: 'Import', exact: true }).click()
    await expect(importing).toContainText('Stored as openai, for chosen.')
  })

  await test.step('an open form restores no grant that was revoked', async () => {
    await row.getByRole('button', { name: 'Change' }).click()
    await form.getByRole('checkbox', { name: 'other' }).check()
    await paddock.run('secret', 'revoke', 'openai', 'chosen')
    await expect(form.getByRole('checkbox', { name: 'chosen' })).not.toBeChecked()
    await form.getByRole('button', { name: 'Save' }).click()
    await expect(form).toBeHidden()
    expect(await stored('openai')).toMatchObject({ limited: true, sandboxes: ['other'] })
  })

  await test.step('nor does a new value', async () => {
    await paddock.run('secret', 'grant', 'openai', '--all')
    await expect(row).toContainText('Every sandbox')
    await row.getByRole('button', { name: 'Change' }).click()
    await form.getByLabel('New value').fill('made-up-new')
    await paddock.run('secret', 'revoke', 'openai', '--all')
    await form.getByRole('button', { name: 'Save' }).click()
    await expect(form).toBeHidden()
    expect(await stored('openai')).toMatchObject({ limited: true, sandboxes: [] })
  })
  await paddock.run('secret', 'rm', 'openai')
})

test('a rule does what it looks like, and those for containers stay there', async ({
  app,
  paddock,
  openSandbox,
  expectedErrors,
}) => {
  expectedErrors.push(refusedRequest)
  const { id } = await paddock.json<{ id: number }>('policy', 'allow', 'uptime *')
  const sandbox = await openSandbox('bare', '--isolation', 'host', '--approval', 'allowlist')
  await sandbox.show('Settings')
  const rules = new RulesEditor(app.page)
  await rules.try('uptime -p')
  await expect(rules.verdict).toContainText('Would ask')
  await paddock.run('policy', 'rm', String(id))

  await rules.root.getByRole('radio', { name: 'Deny' }).check()
  await rules.root.getByRole('textbox', { name: 'Pattern' }).fill('curl * | sh')
  await rules.root.getByRole('button', { name: 'Add rule' }).click()
  await expect(rules.root.getByRole('alert')).toContainText('Deny one of its commands: curl * or sh')

  // Only an earlier release can store one, so the service's refusal stands in for its flag.
  await app.page.route('**/rules', async (route) => {
    if (route.request().method() !== 'GET') return route.fallback()
    const rule = { sandbox: 'bare', effect: 'deny', pattern: 'echo * > .env' }
    const problem: unknown = await (
      await route.fetch({
        method: 'POST',
        postData: rule,
        headers: { ...route.request().headers(), 'content-type': 'application/json' },
      })
    ).json()
    return route.fulfill({ json: [{ ...rule, id: 1, problem }] })
  })
  await paddock.run('policy', 'deny', '--exact', '--sandbox', 'bare', 'curl x | sh')
  await expect(rules.rule('echo * > .env')).toContainText('Does not work')
  await rules.rule('echo * > .env').scrollIntoViewIfNeeded()
  await app.audit('grants-rules')
})

test('a new sandbox on a remote starts in the stricter mode @remote', async ({ app, paddock }) => {
  const before = (await paddock.state()).settings.approval
  await paddock.changeSettings({ approval: 'approval-always' })
  try {
    await app.open()
    const form = await app.newSandbox()
    await expect(form.option('Commands', 'Always ask')).toBeChecked()
  } finally {
    await paddock.changeSettings({ approval: before })
  }
})
