import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Paddock } from '../support/paddock'
import { stage } from '../support/stage'
import { test as base, expect, refusedRequest } from '../support/test'

/** A computer whose home is also first on its PATH, for the editors that a test installs. */
const test = base.extend<{ computer: Paddock }>({
  computer: async ({}, use) => {
    const HOME = mkdtempSync(join(stage().dir, 'editor'))
    const paddock = new Paddock({ HOME, PATH: HOME, PADDOCK_HOME: join(HOME, 'paddock') })
    await use(paddock)
    await paddock.run('quit')
  },
})

test('Open in editor asks once before it changes the SSH config @local', async ({
  computer,
  app,
  expectedErrors,
}) => {
  expectedErrors.push(refusedRequest)
  const inHome = (name: string) => join(computer.env.HOME ?? '', name)
  const install = (name: string) =>
    writeFileSync(inHome(name), `#!/bin/sh\necho "${name} $*" > "$HOME/opened"\n`, { mode: 0o755 })
  const opened = () => (existsSync(inHome('opened')) ? readFileSync(inHome('opened'), 'utf8') : '')
  const folder = computer.folder('code/edited')
  await computer.run('create', 'edited', folder, '--isolation', 'host')
  await computer.skipWizard()
  await app.open(computer)
  const button = (await app.showSandbox('edited')).header.getByRole('button', { name: 'Open in editor' })
  const dialog = app.page.getByRole('dialog')

  await button.click()
  await expect(dialog).toContainText('No editor that works over SSH was found.')
  await dialog.getByRole('button', { name: 'Close' }).click()

  install('code')
  await button.click()
  await expect(dialog).toContainText('run commands on this computer')
  await app.audit('open-in-editor')
  expect(existsSync(inHome('.ssh/config'))).toBe(false)
  await dialog.getByRole('button', { name: 'Add the line and open' }).click()
  await expect(dialog).toBeHidden()
  expect(readFileSync(inHome('.ssh/config'), 'utf8')).toMatch(/^Include ".*"\n$/)
  expect(opened()).toBe(`code --folder-uri vscode-remote://ssh-remote+edited.paddock${folder}\n`)

  rmSync(inHome('opened'))
  await button.click()
  await expect.poll(opened).toContain('code ')
  await expect(button).toHaveAttribute('aria-busy', 'false')

  install('zed')
  await button.click()
  await dialog.getByRole('radio', { name: 'Zed' }).check()
  await dialog.getByRole('button', { name: 'Open', exact: true }).click()
  await expect.poll(opened).toBe(`zed ssh://edited.paddock${folder}\n`)
})
