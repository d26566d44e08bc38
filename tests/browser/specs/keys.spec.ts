import { expect, refusedRequest, test } from '../support/test'

test('keys are added, granted, imported and removed', async ({
  app,
  paddock,
  openSandbox,
  expectedErrors,
}) => {
  expectedErrors.push(refusedRequest)
  await openSandbox('keyed')
  await app.go('Keys')
  const { page } = app
  const stored = page.getByRole('region', { name: 'Stored keys' })
  const adding = page.getByRole('region', { name: 'Add a key' })
  const importing = page.getByRole('region', { name: 'Import a .env file' })
  const row = (id: string) =>
    stored.getByRole('listitem').filter({ has: page.getByText(id, { exact: true }) })
  const inside = (env: string) => paddock.shell('keyed', `printf %s "$${env}"`)
  await expect(stored).toContainText('keys.json, a file that only you can read')

  await test.step('a GitHub token goes to no sandbox until it is granted', async () => {
    await adding.getByRole('button', { name: 'GitHub token' }).click()
    await adding.getByLabel('Value').fill('ghp_made-up')
    await adding.getByRole('button', { name: 'Store key' }).click()
    await expect(row('github')).toContainText('No sandbox')
    expect(await inside('GITHUB_TOKEN')).toBe('')
    await row('github').getByRole('button', { name: 'Change' }).click()
    await row('github').getByRole('checkbox', { name: 'keyed' }).check()
    await app.audit('keys')
    await row('github').getByRole('button', { name: 'Save' }).click()
    await expect(row('github').getByRole('form')).toBeHidden()
    expect(await inside('GITHUB_TOKEN')).toContain('placeholder')
  })

  await test.step('a mistyped host loses nothing that was typed', async () => {
    await adding.getByRole('button', { name: 'Another key' }).click()
    await adding.getByLabel('Variable').fill('MAIL_KEY')
    await adding.getByLabel('Hosts').fill('*.mail.example')
    await adding.getByLabel('Value').fill('made-up-mail')
    await adding.getByRole('button', { name: 'Store key' }).click()
    await expect(adding.getByRole('alert')).toContainText('is not a host')
    await adding.getByLabel('Hosts').fill('https://mail.example/v1, mail.example:8443')
    await adding.getByRole('button', { name: 'Store key' }).click()
    await expect(row('mail-key')).toContainText('Every sandbox')
    await expect(row('mail-key')).toContainText('goes to mail.example, mail.example:8443')
  })

  await test.step('an Anthropic key takes a workspace', async () => {
    await adding.getByRole('button', { name: 'Anthropic API key' }).click()
    await adding.getByLabel('Value').fill('sk-ant-api03-made-up')
    await adding.getByLabel('Workspace ID').fill('Default')
    await adding.getByRole('button', { name: 'Store key' }).click()
    await expect(adding.getByRole('alert')).toContainText('not the id of a workspace')
    await app.audit('keys-workspace')
    await adding.getByRole('button', { name: 'Cancel' }).click()
  })

  await test.step('an import waits for the hosts of an unknown variable', async () => {
    const text =
      '\ufeffexport OPENAI_API_KEY="made-up-o"\r\nSTRIPE_KEY = made-up-s\r\nMAIL_KEY=made-up-new\r\n'
    const chooser = page.waitForEvent('filechooser')
    await importing.getByRole('button', { name: 'Choose a file' }).click()
    await (
      await chooser
    ).setFiles({ name: '.env', mimeType: 'text/plain', buffer: Buffer.from(text, 'utf16le') })
    await importing.getByRole('button', { name: 'Import', exact: true }).click()
    await expect(row('openai')).toContainText('api.openai.com')
    await importing.getByLabel('Hosts of STRIPE_KEY').fill('pay.example')
    await app.audit('keys-import')
    await importing.getByRole('button', { name: 'Store', exact: true }).click()
    await expect(row('stripe-key')).toContainText('pay.example')
    await importing.getByRole('button', { name: 'Replace mail-key' }).click()
    await expect(importing).toContainText('Stored as mail-key')
    expect(await page.content()).not.toMatch(/made-up/)
  })

  for (const id of ['github', 'mail-key', 'openai', 'stripe-key']) {
    await row(id).getByRole('button', { name: 'Remove…' }).click()
    await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click()
    await expect(row(id)).toHaveCount(0)
  }
  await expect.poll(() => inside('GITHUB_TOKEN')).toBe('')
})

test('with no key, the agent and the page offer a login', async ({ app, paddock, openSandbox }) => {
  await paddock.run('secret', 'revoke', 'anthropic', '--all')
  try {
    await openSandbox('keyless', '--agent', 'claude', '--net', 'none')
    await expect(app.page.getByText('lives in this sandbox’s home')).toBeVisible()
    expect(await paddock.shell('keyless', 'claude -p hello 2>&1; true')).toContain('/login')
    expect(await paddock.shell('keyless', 'env')).not.toMatch(/ANTHROPIC|OAUTH/)
  } finally {
    await paddock.run('secret', 'grant', 'anthropic', '--all')
  }
  await expect(app.page.getByText('lives in this sandbox’s home')).toBeHidden()
})
