import { expect, test } from '../support/test'

test('the token leaves the address, and a page without one gets no access', async ({ app, paddock }) => {
  const { api, token } = await paddock.ui()
  await app.page.goto(api)
  await expect(app.page.getByRole('alert')).toContainText('Run paddock ui')
  await app.audit('no-access')

  await app.open()
  expect(app.page.url()).not.toContain(token)
  await app.page.reload()
  await expect(app.sidebar).toBeVisible()
})

test('the page holds a policy of its own, as it must in the desktop window @local', async ({
  app,
  paddock,
  expectedErrors,
}) => {
  expectedErrors.push(/Content Security Policy/)
  const { api } = await paddock.ui()
  const served = await app.page.request.get(api)
  expect(served.headers()['content-security-policy']).toContain("default-src 'none'")

  // The same page without those headers, and without its own scripts and styles.
  await app.page.setContent((await served.text()).replace(/<script.*<\/script>|<link.*>/g, ''))
  await app.page.evaluate(() =>
    document.head.append(Object.assign(document.createElement('script'), { text: 'document.title = "ran"' })),
  )
  await expect(app.page).toHaveTitle('Paddock')
})

test('Quit names the sandboxes that it stops @local', async ({
  app,
  paddock,
  openSandbox,
  expectedErrors,
}) => {
  // The page may still be loading Settings when the service goes.
  expectedErrors.push(/net::ERR_/)
  await openSandbox('last')
  await openSandbox('passing', '--ephemeral')
  await app.go('Settings')
  await app.page.getByRole('button', { name: 'Quit Paddock' }).click()
  const dialog = app.page.getByRole('dialog')
  await expect(dialog).toContainText('with the agents in them: last')
  await app.audit('quit')
  await dialog.getByRole('button', { name: 'Quit' }).click()
  await expect(app.page.getByRole('heading', { name: 'Paddock has quit' })).toBeVisible()
  await expect(app.page.getByRole('main')).toContainText(
    /Removed, with.*: passing\..*Stopped, with their files: last\./s,
  )
  await app.audit('has-quit')
  await expect.poll(() => paddock.podman('ps', '--quiet')).toBe('')
})
