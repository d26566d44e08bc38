import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/test'

test('a sandbox waits while a checkpoint cannot hold a folder, and goes on when asked to', async ({
  app,
  paddock,
  openSandbox,
}) => {
  const sandbox = await openSandbox('deep', '--agent', 'claude')
  await sandbox.show('Terminal')
  await sandbox.type('echo before-$((6 * 7))')
  await expect(sandbox.screen).toContainText('before-42')
  await sandbox.show('Settings')

  // Too deep for a checkpoint, whoever runs the tests.
  mkdirSync(join(paddock.folder('code/deep'), 'd/'.repeat(201)), { recursive: true })
  await expect(sandbox.state).toHaveText('Paused')
  await expect(app.card.root).toContainText('wants to change files that cannot be brought back')
  await sandbox.show('Terminal')
  await expect(sandbox.panel).toContainText('Nothing runs in this sandbox for now')
  await app.audit('unprotected')

  await app.card.button('Go on without undo').click()
  await expect(sandbox.screen).toContainText('before-42')
  await sandbox.show('Settings')
  await sandbox.panel.getByRole('switch', { name: 'Go on without undo' }).check()
  await expect.poll(paddock.sandboxes.bind(paddock)).toMatchObject([{ unprotected: true }])
  await sandbox.panel.getByRole('switch', { name: 'Unattended' }).check()
  await expect.poll(paddock.sandboxes.bind(paddock)).toMatchObject([{ unattended: true }])
  await app.audit('unattended')
})
