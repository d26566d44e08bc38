import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/test'

test('state, CPU and memory are live', async ({ app, paddock, openSandbox }) => {
  const sandbox = await openSandbox('busy')
  await expect(sandbox.state).toHaveText('Running')
  await expect.poll(() => sandbox.usage('CPU')).toBeLessThan(0.1)
  await expect.poll(() => sandbox.usage('Memory')).toBeLessThan(150)

  void paddock.run(
    'exec',
    'busy',
    '--',
    'node',
    '-e',
    'const held = Buffer.alloc(3e8, 1); for (;;) held[0]++',
  )
  await expect.poll(() => sandbox.usage('CPU')).toBeGreaterThanOrEqual(0.2)
  await expect.poll(() => sandbox.usage('Memory')).toBeGreaterThan(250)
  await expect(sandbox.header.getByRole('img', { name: /Last minute’s Memory: up to \d{3}/ })).toBeVisible()
  await app.audit('terminal')

  await sandbox.press('Stop')
  await expect(sandbox.state).toHaveText('Stopped')
  await expect(app.entry('busy')).toContainText('Stopped')
  await app.audit('stopped')
  await sandbox.press('Start')
  await expect(sandbox.state).toHaveText('Running')
  await sandbox.type('echo back-$((6 * 7))')
  await expect(sandbox.screen).toContainText('back-42')

  await paddock.run('stop', 'busy')
  await expect(sandbox.state).toHaveText('Stopped')
})

test('a shell and its scrollback outlive the page and the service, until Remove', async ({
  app,
  paddock,
  openSandbox,
  expectedErrors,
}) => {
  let sandbox = await openSandbox('kept')
  await sandbox.type('mark=same; echo top-$mark; seq 200; echo bottom-$mark')
  await expect(sandbox.screen).toContainText('bottom-same')

  for (const crash of [false, true]) {
    await app.page.close()
    if (crash) process.kill((await paddock.state()).service.pid, 'SIGKILL')
    await app.reopen()
    sandbox = await app.showSandbox('kept')
    await expect(sandbox.screen).toContainText('bottom-same')
    await sandbox.scrollBackTo('top-same')
    await sandbox.type(`echo ${crash}-$mark`)
    await expect(sandbox.screen).toContainText(`${crash}-same`)
  }

  await sandbox.type('exit 3')
  await expect(sandbox.panel).toContainText('The shell ended with code 3.')
  await sandbox.panel.getByRole('button', { name: 'Start again' }).click()
  await sandbox.type('echo "new-[$mark]"')
  await expect(sandbox.screen).toContainText('new-[]')

  await test.step('Settings has the lines for an MCP client', async () => {
    await sandbox.show('Settings')
    await app.audit('sandbox-settings')
    const { PADDOCK_HOME } = paddock.env
    const name = paddock.remote ? 'paddock-tower-kept' : 'paddock-kept'
    const args = [...(paddock.remote ? ['--remote', 'tower'] : []), 'mcp', 'kept']
    await expect(sandbox.panel.getByRole('group', { name: 'Claude Code command' })).toContainText(
      `claude mcp add ${name} --env PADDOCK_HOME=${PADDOCK_HOME} -- ${paddock.program} ${args.join(' ')}`,
    )

    await app.page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
    await sandbox.panel.getByRole('button', { name: 'Copy JSON' }).click()
    await expect(sandbox.panel.getByText('Copied')).toBeVisible()
    expect(JSON.parse(await app.page.evaluate(() => navigator.clipboard.readText()))).toEqual({
      mcpServers: {
        [name]: { command: paddock.program, args, env: { PADDOCK_HOME } },
      },
    })
  })

  await test.step('Remove ends the sandbox and keeps its folder', async () => {
    await paddock.shell('kept', 'echo mine > work.txt')
    const opener = sandbox.panel.getByRole('button', { name: 'Remove sandbox' })
    const dialog = app.page.getByRole('dialog', { name: 'Remove kept?' })
    await opener.click()
    await expect(dialog.getByRole('button', { name: 'Cancel' })).toBeFocused()
    await app.page.keyboard.press('Escape')
    await expect(dialog).toBeHidden()
    await expect(opener).toBeFocused()

    // Settings may still be loading when the sandbox goes.
    expectedErrors.push(/status of 404/)
    await sandbox.remove()
    await expect(app.page.getByRole('heading', { name: 'No sandboxes yet' })).toBeVisible()
    await app.audit('empty')
    expect(await paddock.podman('ps', '--all', '--quiet')).toBe('')
    expect(readFileSync(join(paddock.folder('code/kept'), 'work.txt'), 'utf8')).toBe('mine\n')
  })
})
