import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { ChangesTab } from '../pages/changes'
import { NewSandboxForm } from '../pages/new-sandbox'
import { SandboxPage } from '../pages/sandbox'
import { Wizard } from '../pages/wizard'
import { newLaptop, tower } from '../support/laptop'
import { Paddock } from '../support/paddock'
import { Project } from '../support/project'
import { setSSH } from '../support/stage'
import { test as base, expect, refusedRequest } from '../support/test'

const test = base.extend<{ home: Paddock }>({
  home: async ({}, use) => {
    const home = newLaptop()
    await use(home)
    await setSSH('restored')
    await home.run('quit')
  },
})

test('a laptop with no engine works on a server over SSH @local', async ({
  home,
  app,
  paddock: server,
  expectedErrors,
}) => {
  expectedErrors.push(refusedRequest)
  const { page } = app
  const project = new Project(home, 'voyage', { 'plan.md': 'one\n' })
  // Not committed, since a file that git tracks is not kept out.
  project.write('.env', 'TOKEN=made-up\n')
  const wizard = new Wizard(page)
  const sandbox = new SandboxPage(page, 'voyage')
  const away = new Paddock(home.env, tower)
  await server.changeSettings({ approval: 'approval-always' })
  await app.open(home)

  await test.step('one field connects, and the checks are the server’s', async () => {
    await page.getByRole('radio', { name: 'Remote' }).check()
    await expect(wizard.button('Continue')).toBeDisabled()
    const address = page.getByRole('textbox', { name: 'Server' })
    await address.fill('https://tower')
    await address.press('Enter')
    await expect(page.getByRole('alert')).toContainText('neither a pairing URL nor an SSH address')
    await app.audit('remote-wizard')
    await address.fill(`ssh://${tower}`)
    await address.press('Enter')
    await expect(wizard.heading).toHaveText('Getting tower ready')
    await expect(wizard.check('Podman').getByRole('img')).toHaveAccessibleName('Passed')
    await expect(wizard.image).toContainText('The image is ready')
    await wizard.button('Continue').click()
    await wizard.button('Skip').click()
    await expect(page.getByRole('radio', { name: 'Always ask' })).toBeChecked()
    await page.getByRole('radio', { name: 'Ask unless allowed' }).check()
    // They would allow the commands that are to ask below.
    await page.getByRole('checkbox', { name: 'starter rules' }).uncheck()
    await wizard.button('Continue').click()
  })

  await test.step('a folder travels as a copy, without what is hidden, and across a cut', async () => {
    const form = new NewSandboxForm(page)
    await form.addFolder('~/code/voyage', 'Copy')
    await expect(form.option('Access to ~/code/voyage', 'Live')).toBeHidden()
    await expect(form.root.getByRole('group', { name: 'Files with keys' })).toContainText('.env')
    await form.root.getByRole('textbox', { name: 'Files to hide' }).fill('.env')
    await form.option('Agent', 'Shell').check()
    project.write('.cargo', randomBytes(3 << 20).toString('base64'))
    await setSSH('unstable')
    await form.start.click()
    await expect(page.getByRole('region', { name: 'Remote' })).toBeVisible()
    await expect(form.root.getByRole('region', { name: 'Sending your folders' })).toContainText(
      / of \d[\d.]* MB/,
    )
    await app.audit('remote-sending')
    await setSSH('restored')
    await sandbox.type('echo "has:" $(ls -A)')
    await expect(sandbox.screen).toContainText('has: .cargo .git plan.md')
    await expect(app.sidebar.getByRole('list', { name: tower })).toContainText('voyage')
  })

  await test.step('New sandbox keeps its fields from one machine to the other', async () => {
    const form = await app.newSandbox()
    const access = (mode: string) => form.option('Access to ~/code/voyage', mode)
    const setup = form.root.getByRole('textbox', { name: 'Set-up' })
    await page.getByRole('radio', { name: 'Local' }).check()
    await form.addFolder('~/code/voyage')
    await form.name.fill('second')
    await setup.fill('make deps')
    await page.getByRole('radio', { name: 'Remote' }).check()
    await expect(access('Copy')).toBeChecked()
    await page.getByRole('radio', { name: 'Local' }).check()
    await expect(access('Live')).toBeChecked()
    await expect(form.name).toHaveValue('second')
    await expect(setup).toHaveValue('make deps')
  })

  await test.step('a namesake on this computer is another sandbox', async () => {
    await home.run('create', 'voyage', '--isolation', 'host')
    await app.sidebar.getByRole('list', { name: 'Local' }).getByRole('link').click()
    await expect(sandbox.header).toContainText('Not isolated')
    // Asked on the server, and answered while the window shows this computer.
    const call = away.ask('voyage', 'touch asked')
    await app.go(/^Approvals/)
    await expect(app.card.root).toContainText('on tower')
    await app.card.allowOnce()
    expect(await call.result()).toMatchObject({ exitCode: 0 })
    await app.sidebar.getByRole('list', { name: tower }).getByRole('link').click()
    await expect(sandbox.screen).toContainText('has: .cargo .git plan.md')
  })

  await test.step('it reads unreachable, and comes back with what happened meanwhile', async () => {
    await sandbox.type(
      'echo begun-$((6 * 7)); until [ -e /tmp/go ]; do sleep 0.1; done; echo while-$((6 * 7))',
    )
    await expect(sandbox.screen).toContainText('begun-42')
    await setSSH('cut')
    await expect(page.getByRole('region', { name: 'Remote' })).toContainText('tower')
    await expect(sandbox.state).toHaveText('Unreachable')
    await server.shell('voyage', 'touch /tmp/go')
    const call = server.ask('voyage', 'touch later')
    await app.audit('remote-unreachable')
    await setSSH('restored')
    await expect(sandbox.screen).toContainText('while-42')
    await expect(sandbox.screen).toContainText('has: .cargo .git plan.md')
    await app.card.allowOnce()
    expect(await call.result()).toMatchObject({ exitCode: 0 })
  })

  await test.step('edits are sent again', async () => {
    project.write('plan.md', 'two\n')
    const changes = new ChangesTab(page)
    await changes.tab.click()
    await changes.press('Send again')
    await expect(changes.outcome).toContainText('Sent 1 change.')
    expect(await server.shell('voyage', 'cat plan.md')).toBe('two\n')
    await expect(changes.files).toHaveText([/asked/, /later/])
  })
})

test('a link pairs a device, which gets one key by choice and is revoked @local', async ({
  home,
  app,
  expectedErrors,
}) => {
  expectedErrors.push(refusedRequest)
  const server = newLaptop()
  spawn(server.program, ['serve', '--listen', '127.0.0.1:0'], { env: server.env, stdio: 'ignore' })
  try {
    await expect(async () => expect((await server.state()).service.listen).toBeTruthy()).toPass()
    await Promise.all([server.skipWizard(), home.skipWizard()])
    const { page } = app
    const owner = await page.context().newPage()
    await owner.goto((await server.ui()).url)
    await owner.getByRole('link', { name: 'Settings' }).click()
    async function makeLink() {
      await owner.getByRole('button', { name: 'Make a pairing URL' }).click()
      return owner.getByRole('group', { name: 'Pairing URL' }).locator('pre').innerText()
    }
    async function paste(link: string) {
      await page.getByRole('textbox', { name: /^(Server|New link)$/ }).fill(link)
      await page.getByRole('button', { name: 'Connect' }).click()
    }

    const link = await makeLink()
    await app.open(home)
    await app.newSandbox()
    await page.getByRole('radio', { name: 'Remote' }).check()
    await paste(link)
    await expect(page.getByRole('region', { name: 'Checks on server' })).toContainText('Podman')
    await expect(new NewSandboxForm(page).onServer).toBeHidden()
    await expect(owner.getByRole('list', { name: 'Devices' })).toContainText('Connected')
    await expect(owner.getByRole('group', { name: 'Pairing URL' })).toBeHidden()

    await home.feed('made-up-1', 'secret', 'set', 'github')
    await home.feed('made-up-2', 'secret', 'set', 'openai')
    await app.go('Keys')
    const offered = page.getByRole('list', { name: 'Keys to give' }).getByRole('listitem')
    await offered.filter({ hasText: 'github' }).getByRole('button', { name: 'Give to server…' }).click()
    await page.getByRole('dialog').getByRole('button', { name: 'Give' }).click()
    await expect(page.getByRole('list', { name: 'Keys', exact: true })).toContainText('github')
    expect((await server.state()).keys.secrets).toMatchObject([{ id: 'github' }])

    await owner.getByRole('button', { name: 'Revoke…' }).click()
    await owner.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click()
    await expect(page.getByRole('region', { name: 'Remote', exact: true })).toContainText('revoked')
    await page.getByRole('link', { name: 'Fix in Settings' }).click()
    const row = page.getByRole('list', { name: 'Remotes' })
    await paste(link)
    await expect(row.getByRole('alert')).toContainText('used')
    await app.audit('remote-refused')
    await paste(await makeLink())
    await expect(row.getByRole('status').first()).toHaveText('Connected')

    await row.getByRole('button', { name: 'Remove…' }).click()
    await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click()
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Settings')
    await expect(owner.getByRole('list', { name: 'Devices' })).toBeHidden()
    await owner.close()
  } finally {
    await server.run('quit')
  }
})
