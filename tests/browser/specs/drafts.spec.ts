import { RulesEditor } from '../pages/rules'
import { expect } from '../support/test'
import { test } from '../support/website'

test('what was typed or removed is not lost', async ({ app, paddock, openSandbox, website }) => {
  const sandbox = await openSandbox('keeping')
  const { card, page } = app
  const panel = page.getByRole('tabpanel')

  await test.step('the chosen shell outlasts a reload, and closing it asks about its jobs', async () => {
    await sandbox.show('Terminal')
    await panel.getByRole('button', { name: 'New shell' }).click()
    await expect(sandbox.screen).toContainText('@keeping')
    await sandbox.type('sleep 4242 & echo began-$((6 * 7))')
    await expect(sandbox.screen).toContainText('began-42')
    await page.reload()
    await expect(sandbox.screen).toContainText('began-42')
    await panel.getByRole('button', { name: 'Close shell 2' }).click()
    await expect(panel.getByRole('alert')).toContainText('jobs in the background')
    await panel.getByRole('button', { name: 'Keep it' }).click()
    await sandbox.type('kill %1; wait; echo ended-$((6 * 7))')
    await expect(sandbox.screen).toContainText('ended-42')
    await panel.getByRole('button', { name: 'Close shell 2' }).click()
    await expect(panel.getByRole('button', { name: 'Shell 2' })).toHaveCount(0)
  })

  await test.step('a half-typed reason stays when a host joins the card, and over a reload', async () => {
    const [first, second] = await Promise.all([website(), website()])
    const curl = (host: string) => paddock.shell('keeping', `curl -sS http://${host}`)
    const reason = card.root.getByRole('textbox', { name: 'Reason' })
    const replies = [curl(first.host)]
    await card.button('Deny, and say why…').click()
    await page.keyboard.type('Use the')
    replies.push(curl(second.host))
    await expect(card.host(second.host)).toBeVisible()
    await page.keyboard.type(' mirror.')
    await expect(reason).toHaveValue('Use the mirror.')
    await page.reload()
    await card.button('Deny').click()
    for (const reply of await Promise.all(replies)) expect(reply).toContain('Use the mirror.')
  })

  await test.step('a double click removes one server, and Undo brings it back whole', async () => {
    for (const name of ['one', 'two'])
      await paddock.run('mcp-server', 'add', 'keeping', name, '--env', 'TOKEN=made-up-value', '--', 'true')
    await sandbox.show('Settings')
    const servers = panel.getByRole('region', { name: 'MCP servers' })
    const removed = servers.getByRole('group', { name: 'Removed' })
    await servers.getByRole('button', { name: 'Remove one' }).click()
    await expect(removed).toContainText('one')
    await expect(removed.getByRole('button', { name: 'Undo' })).toBeFocused()
    // The second click of the pair, once the next row has moved up.
    await servers.getByRole('button', { name: 'Remove two' }).hover()
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
    await app.audit('removed')
    await removed.getByRole('button', { name: 'Undo' }).click()
    await expect(servers.getByRole('listitem')).toHaveText([/one/, /two/])
    await servers.getByRole('button', { name: 'Edit one' }).click()
    await sandbox.show('Activity')
    await sandbox.show('Settings')
    await expect(servers.getByLabel('Variables')).toHaveValue('TOKEN=made-up-value')
    expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain('made-up')
  })

  await test.step('a rule and a host rule come back, also after a reload', async () => {
    const rules = new RulesEditor(page)
    await rules.add('Deny', 'make clean')
    await rules.remove('make clean')
    await expect(rules.root.getByRole('group', { name: 'Removed' })).toContainText('make clean')
    await page.reload()
    await rules.root.getByRole('button', { name: 'Undo' }).click()
    await expect(rules.rule('make clean')).toContainText('deny')

    const host = panel.getByRole('list', { name: 'Host rules' }).getByText('docs.example')
    await panel.getByRole('textbox', { name: 'Host', exact: true }).fill('docs.example')
    await panel.getByRole('button', { name: 'Add host' }).click()
    await panel.getByRole('button', { name: 'Remove rule docs.example' }).click()
    await expect(host).toBeHidden()
    await panel.getByRole('group', { name: 'Removed' }).getByRole('button', { name: 'Undo' }).click()
    await expect(host).toBeVisible()
  })
})
