import type { Route } from '@playwright/test'
import { expect, refusedRequest, test } from '../support/test'

const MB = 1024 ** 2

test('a sandbox at its caps says so, and is freed and changed in the window', async ({
  app,
  paddock,
  openSandbox,
  expectedErrors,
}) => {
  const sandbox = await openSandbox('tight', '--disk', '32m', '--memory', '96m')
  const alert = sandbox.header.getByRole('alert')
  const disk = sandbox.header.getByRole('meter', { name: 'Disk' })
  await expect(disk).toHaveAttribute('aria-valuetext', /of 32 MB/)

  await sandbox.type('echo kept-$((6 * 7)); fallocate -l 40M /tmp/big')
  await expect(sandbox.state).toHaveText('Paused')
  await expect(alert).toContainText('Paused at its disk cap')
  const largest = sandbox.panel.getByRole('list', { name: 'Largest' })
  await expect(largest).toContainText('/tmp/big')
  await app.audit('paused')

  // The service's refusal names commands, and the window their control.
  expectedErrors.push(refusedRequest)
  await sandbox.show('Settings')
  const hidden = sandbox.panel.getByRole('region', { name: 'Hidden files' })
  await hidden.getByRole('textbox').fill('*.db')
  await hidden.getByRole('button', { name: 'Hide', exact: true }).click()
  const control = hidden.getByRole('link', { name: 'Settings › Resources' }).first()
  await expect(control).toBeVisible()
  await expect(hidden.getByRole('alert')).not.toContainText('paddock')
  await app.audit('error-with-control')
  await control.click()
  await expect(sandbox.panel.getByRole('region', { name: 'Caps' })).toBeInViewport()
  await sandbox.show('Terminal')

  await app.page.getByRole('tab', { name: 'Files' }).click()
  await expect(sandbox.panel).toContainText('This sandbox is paused.')
  await app.page.getByRole('tab', { name: 'Terminal' }).click()

  // A confirmed action offers no Cancel, and its failure shows although the dialog was closed.
  const dialog = app.page.getByRole('dialog')
  await largest.getByRole('button', { name: 'Delete…' }).click()
  const held: Route[] = []
  await app.page.route(/\/disk/, (route) => void held.push(route), { times: 1 })
  await dialog.getByRole('button', { name: 'Delete' }).click()
  await expect(dialog).toContainText('Closing does not stop it.')
  await expect(dialog.getByRole('button', { name: 'Cancel' })).toBeHidden()
  await dialog.getByRole('button', { name: 'Close' }).click()
  expectedErrors.push(refusedRequest)
  await expect.poll(() => held.length).toBe(1)
  await held[0]?.fulfill({ status: 409, json: { code: 'conflict', message: 'Not now.' } })
  await expect(dialog).toContainText('Not now.')
  await dialog.getByRole('button', { name: 'Delete' }).click()
  await expect(sandbox.state).toHaveText('Running')
  await expect(sandbox.screen).toContainText('kept-42')

  await sandbox.type('fallocate -l 40M /tmp/big')
  await alert.getByRole('button', { name: 'Raise the cap to 64 MB' }).click()
  await expect(disk).toHaveAttribute('aria-valuetext', /40.* of 64 MB/)

  if ((await paddock.sandboxes())[0]?.limits.memory.held === 'enforced') {
    await sandbox.type('node -e "Buffer.alloc(3e8, 1)"')
    await expect(alert).toContainText('Out of memory')
    await expect(sandbox.screen).toContainText('ran out of memory')
    await alert.getByRole('link', { name: 'Change caps' }).click()
  } else {
    await expect(sandbox.header).toContainText('cap not enforced')
    await app.page.getByRole('tab', { name: 'Settings' }).click()
  }
  const caps = sandbox.panel.getByRole('region', { name: 'Caps' })
  await caps.getByRole('slider', { name: 'Memory' }).fill(String(512 * MB))
  await caps.getByLabel('Processes').fill('300')
  await app.audit('caps')
  await caps.getByRole('button', { name: 'Apply caps' }).click()
  await expect
    .poll(paddock.sandboxes.bind(paddock))
    .toMatchObject([
      { limits: { memory: { value: 512 * MB }, pids: { value: 300 }, disk: { value: 64 * MB } } },
    ])
})
