import { readFileSync } from 'node:fs'
import { expect, refusedRequest, test } from '../support/test'

test('a sandbox is saved as an image, an ephemeral one starts from it, and both are cleaned away', async ({
  app,
  paddock,
  openSandbox,
  expectedErrors,
}) => {
  expectedErrors.push(refusedRequest)
  await openSandbox('kit')
  const { page } = app
  const dialog = page.getByRole('dialog')
  const row = (section: string, name: string) =>
    page.getByRole('region', { name: section }).getByRole('group', { name, exact: true })

  await paddock.run('create', 'scratch')
  await paddock.shell('scratch', 'echo work > notes.txt')
  await paddock.run('rm', 'scratch')

  await app.go('Storage')
  const workspace = row('Workspaces that no sandbox uses', 'default/scratch')
  const download = page.waitForEvent('download')
  await workspace.getByRole('button', { name: 'Save as ZIP' }).click()
  expect(readFileSync(await (await download).path(), 'latin1')).toContain('notes.txt')
  await app.audit('workspace')
  await workspace.getByRole('button', { name: 'Remove…' }).click()
  await dialog.getByRole('button', { name: 'Remove', exact: true }).click()
  await expect(workspace).toHaveCount(0)

  await expect(row('Checkpoints', '~/code/kit')).toContainText('In use by kit.')
  await row('Sandboxes', 'kit').getByRole('button', { name: 'Save as image' }).click()
  await expect(dialog).toContainText('Not in it: the home folder')
  await dialog.getByRole('textbox', { name: 'Name' }).fill('tools')
  await app.audit('save-image')
  await page.keyboard.press('Enter')
  await expect(row('Images', 'tools')).toContainText('Saved from a sandbox')
  await app.audit('storage')

  await page.getByRole('button', { name: 'Clean up' }).click()
  await dialog.getByRole('radio', { name: 'Everything' }).check()
  await expect(dialog.getByRole('list', { name: 'To be removed' })).toContainText('sandbox kit')
  await expect(dialog.getByRole('list', { name: 'To stay' })).toContainText('~/code/kit')
  await app.audit('clean-up')
  await dialog.getByRole('button', { name: 'Cancel' }).click()

  const form = await app.newSandbox()
  await form.name.fill('brief')
  await form.option('Agent', 'Shell').check()
  await form.root.getByRole('combobox', { name: 'Start from' }).selectOption('tools')
  await form.showMore()
  await form.root.getByRole('checkbox', { name: 'Ephemeral' }).check()
  await form.root.getByRole('textbox', { name: 'Stop if idle' }).fill('soon')
  await form.start.click()
  await expect(form.problem).toContainText('not a length of time')
  await form.root.getByRole('textbox', { name: 'Stop if idle' }).fill('90')
  await form.start.click()
  await page.getByRole('tab', { name: 'Settings' }).click()
  await expect(page.getByRole('textbox', { name: 'Stop when idle for' })).toHaveValue('1 h 30 min')
  expect((await paddock.sandboxes()).find(({ name }) => name === 'brief')?.image).toBe('tools')
  await page.getByRole('button', { name: 'Stop…' }).click()
  await dialog.getByRole('button', { name: 'Stop and remove' }).click()
  await expect(app.entry('brief')).toHaveCount(0)

  // Quit leaves a remote alone.
  if (!paddock.remote) {
    await app.go('Settings')
    await page.getByRole('radio', { name: 'Remove sandboxes' }).check()
    try {
      await page.getByRole('button', { name: 'Quit Paddock' }).click()
      await expect(dialog).toContainText('are removed with their homes: kit')
      await dialog.getByRole('button', { name: 'Cancel' }).click()
    } finally {
      await paddock.run('clean', '--on-quit', 'nothing')
    }
  }

  await app.go('Storage')
  await row('Images', 'tools').getByRole('button', { name: 'Remove…' }).click()
  await dialog.getByRole('button', { name: 'Remove', exact: true }).click()
  await expect(row('Images', 'tools')).toHaveCount(0)
})
