import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { App } from '../pages/app'
import type { Paddock } from '../support/paddock'
import { stage } from '../support/stage'
import { expect, test } from '../support/test'

// Room for the prompt to stay in view above a card, whatever tips Claude Code adds.
test.use({ viewport: { width: 1280, height: 800 } })

/** Starts the real Claude Code from the form, with every command asking. */
async function startClaude(app: App, paddock: Paddock, name: string) {
  const folder = paddock.folder(`code/${name}`)
  await app.open()
  const form = await app.newSandbox()
  await form.addFolder(`~/code/${name}`)
  await form.option('Commands', 'Always ask').check()
  await form.start.click()
  await expect(form.root).toBeHidden()
  const sandbox = await app.showSandbox(name)
  await expect(sandbox.screen).toContainText('bypass permissions')
  return { folder, sandbox }
}

test('Claude Code asks before a command, and hears the answer', async ({ app, paddock }) => {
  const { folder, sandbox } = await startClaude(app, paddock, 'shop')
  const made = join(folder, 'made.txt')

  await test.step('Allow writes the file, as the user', async () => {
    await sandbox.type('run `echo hi > made.txt`')
    await expect(app.card.root).toContainText('Claude Code wants to run a command')
    await expect(app.card.command).toHaveText('echo hi > made.txt')
    await expect(app.entry('shop')).toContainText('Waiting for you')
    await expect(app.page).toHaveTitle('(1) Paddock')
    expect(existsSync(made)).toBe(false)
    await app.audit('agent')
    await app.card.allowOnce()
    await expect(sandbox.screen).toContainText('The tool said:')
    expect(readFileSync(made, 'utf8')).toBe('hi\n')
    expect(statSync(made).uid).toBe(process.getuid?.())
  })

  await test.step('Deny tells the agent why', async () => {
    await sandbox.type('run `rm made.txt`')
    await app.card.deny('keep-it')
    await expect(sandbox.screen).toContainText(/The tool said:.*denied\s+this:\s+keep-it/s)
    expect(existsSync(made)).toBe(true)
  })

  await test.step('the container has neither the key nor a network', async () => {
    const part = stage().modelKey.slice(7, -7)
    const container = (await paddock.podman('ps', '--quiet')).trim()
    expect(await paddock.podman('inspect', container)).not.toContain(part)
    const processes = await paddock.shell('shop', 'cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; true')
    expect(processes).toContain('ANTHROPIC_API_KEY=')
    expect(processes).not.toContain(part)
    // The decoy shows that the search can find something.
    const search = `echo ${part} > /tmp/decoy
      sudo grep -rlsF -D skip --exclude-dir=proc --exclude-dir=sys ${part} /; true`
    expect(await paddock.shell('shop', search)).toBe('/tmp/decoy\n')
    expect(await paddock.shell('shop', 'ls /sys/class/net')).toBe('lo\n')
  })
})

test('the agent and its request outlive the page and the service', async ({
  app,
  paddock,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_CONNECTION_(REFUSED|RESET)|WebSocket connection/)
  const started = await startClaude(app, paddock, 'lasting')
  const agentProcess = () => paddock.shell('lasting', 'ps -o pid,lstart -p "$(pgrep -o -x claude)"')
  const before = await agentProcess()
  await started.sandbox.type('run `echo survived | tee proof.txt`')
  await expect(app.card.command).toContainText('survived')

  await app.reopen()
  let sandbox = await app.showSandbox('lasting')
  await expect(sandbox.screen).toContainText(/run `?echo survived/)
  await expect(app.card.command).toContainText('survived')

  process.kill((await paddock.state()).service.pid, 'SIGKILL')
  await expect(app.page.getByRole('region', { name: 'Connection' })).toContainText('does not answer')
  await app.audit('offline')

  await app.reopen()
  sandbox = await app.showSandbox('lasting')
  await expect(sandbox.screen).toContainText(/run `?echo survived/)
  await expect(app.card.command).toContainText('survived')
  await app.card.allowOnce()
  await expect(sandbox.screen).toContainText('The tool said: survived')
  expect(await agentProcess()).toBe(before)
})
