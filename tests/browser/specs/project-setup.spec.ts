import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { SandboxPage } from '../pages/sandbox'
import { stage } from '../support/stage'
import { expect, refusedRequest, test } from '../support/test'

test('a suggested set-up runs once picked, and the agent waits for it @local', async ({
  app,
  paddock,
  expectedErrors,
}) => {
  const folder = paddock.folder('code/store')
  const write = (name: string, text: string) => writeFileSync(join(folder, name), text)
  const prepare = 'echo preparing the store; until [ -e go ]; do sleep 0.1; done; cat settings.env'
  paddock.folder('code/store/.devcontainer')
  write('package.json', '{}')
  write('.tool-versions', 'terraform 1.9\n')
  write('.devcontainer.json', '{ "image": ')
  write(
    '.devcontainer/devcontainer.json',
    `\uFEFF{ // ours\n"image": "${stage().image}", "postCreateCommand": "${prepare}", "initializeCommand": "touch unasked", }`,
  )
  await app.open()
  const form = await app.newSandbox()
  await form.addFolder('~/code/store')
  const found = form.root.getByRole('list', { name: 'Found in the folder' })
  const command = form.root.getByRole('textbox', { name: 'Set-up' })
  await expect(found).toContainText('npm install')
  await expect(found).toContainText('Passed over .devcontainer.json. It cannot be read: line 2')
  await expect(command).toHaveValue('')
  await form.showMore()
  await expect(form.image).toHaveValue('')
  await found.getByRole('button', { name: 'Use the image' }).click()
  await expect(form.image).toHaveValue(stage().image)
  await found.getByRole('button', { name: 'Add the command from .devcontainer' }).click()
  await expect(command).toHaveValue(prepare)
  await app.audit('new-sandbox-set-up')
  await found.getByRole('button', { name: 'Do not use the image' }).click()
  await form.start.click()

  const { state } = new SandboxPage(app.page, 'store')
  const setup = app.page.getByRole('region', { name: 'Project set-up' })
  await expect(setup.getByRole('log')).toHaveText('preparing the store')
  await expect(state).toHaveText('Setting up')
  await expect(app.page.getByTitle('Its toolchains')).toHaveText(/^Node 20\./)
  await expect(app.page.locator('summary', { hasText: '.tool-versions asks for terraform' })).toBeVisible()
  write('go', '')
  await expect(setup.getByRole('alert')).toContainText('It ended with status 1.')
  await expect(setup.getByRole('log')).toContainText('settings.env: No such file')
  await expect(setup.getByRole('button', { name: 'Start the agent anyway' })).toBeVisible()
  await expect(app.page.locator('.xterm')).toHaveCount(0)
  await app.audit('set-up-failed')
  await setup.getByRole('link', { name: 'Change the command' }).click()
  await expect(app.page.locator('#setup')).toBeFocused()
  await expect(app.page.locator('#setup')).toBeInViewport({ ratio: 1 })
  await app.page.goBack()

  write('settings.env', 'all is set\n')
  await setup.getByRole('button', { name: 'Try again' }).click()
  await expect(app.page.locator('.xterm')).toBeVisible()
  await expect(setup).toBeHidden()
  await app.page.getByRole('tab', { name: 'Settings' }).click()
  const settings = app.page.getByRole('region', { name: 'The project’s set-up' })
  await expect(settings.getByRole('log')).toHaveText('preparing the store all is set')
  await settings.getByRole('textbox').fill('sleep 999')
  await settings.getByRole('button', { name: 'Save and run' }).click()
  await expect(settings).toContainText('Setting up the project…')
  await settings.getByRole('textbox').fill('echo another')
  expectedErrors.push(refusedRequest)
  await settings.getByRole('button', { name: 'Save and run' }).click()
  await expect(settings).toContainText('still running')
  await settings.getByRole('button', { name: 'Cancel' }).click()
  await expect(settings).toContainText('It was cancelled.')
  await expect(settings).not.toContainText('still running')
  await expect(settings.getByRole('button', { name: 'Try again' })).toBeHidden()
  await settings.getByRole('button', { name: 'Save and run' }).click()
  await expect(settings.getByRole('log')).toHaveText('another')
  await app.audit('set-up-settings')
  expect(existsSync(join(folder, 'unasked'))).toBe(false)

  await paddock.run('stop', 'store')
  const browser = app.page.getByRole('region', { name: 'Browser' })
  await browser.getByRole('switch').check()
  await expect(browser).toContainText('It is installed when the sandbox next starts.')
  expect(await paddock.run('mcp-server', 'ls', 'store')).toContain('paddock-browser')
})

test('one yes takes a project’s file and its set-up, until the file changes', async ({
  app,
  paddock,
  expectedErrors,
}) => {
  const folder = paddock.folder('code/team')
  const write = (name: string, text: string) => writeFileSync(join(folder, name), text)
  write('package.json', '{}')
  write(
    'paddock.toml',
    'memory = "768m"\nallow = ["make *"]\nhosts = ["docs.example.com"]\n[env]\nTEAM = "blue"\n',
  )
  await app.open()
  const form = await app.newSandbox()
  await form.addFolder('~/code/team')
  const question = app.page.getByRole('region', { name: 'What the project asks for' })
  await expect(question).toContainText(/docs\.example\.com.*TEAM=blue.*npm install/s)
  await app.audit('new-sandbox-question')
  await question.getByRole('button', { name: 'Use this' }).click()
  await expect(question.getByText('Accepted')).toHaveCount(2)
  await expect(form.root).toContainText('0.8 of')
  await form.start.click()
  await expect(new SandboxPage(app.page, 'team').state).toHaveText('Running')
  expect(await paddock.shell('team', 'echo $TEAM')).toContain('blue')

  write('paddock.toml', '[env]\nTEAM = "red"\n')
  await app.page.getByRole('tab', { name: 'Settings' }).click()
  await expect(question).toContainText('Changed since you answered')
  await question.scrollIntoViewIfNeeded()
  await app.audit('project-file-changed')
  await question.getByRole('button', { name: 'Use this' }).click()
  const apply = app.page.getByRole('button', { name: 'Apply it here' })
  await apply.click()
  await expect(apply).toBeHidden()
  expect(await paddock.shell('team', 'echo $TEAM')).toContain('red')
  expectedErrors.push(refusedRequest)
  await app.page.getByRole('button', { name: 'Write paddock.toml' }).click()
  await app.page.getByRole('button', { name: 'Replace it' }).click()
  await expect(question).toContainText(/npm install.*768m/s)
})
