import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/test'

test('an agent of one’s own is installed by a click, and gets the chosen set-up @local', async ({
  app,
  paddock,
}) => {
  const { page } = app
  const write = (folder: string, name: string, text: string) =>
    writeFileSync(join(paddock.folder(folder), name), text)
  const definitions = '../paddock/config/agents'
  const install = [{ title: 'Write it', run: 'date +1.%N > /usr/local/mine' }]
  const bring = { instructions: ['.mine/NOTES.md'], skills: ['.mine/skills'] }
  const mine = {
    title: 'Mine',
    command: ['sh'],
    gate: 'switchable',
    version: 'cat /usr/local/mine',
    install,
    bring,
  }
  write(`${definitions}/mine`, 'agent.json', JSON.stringify(mine))
  write(`${definitions}/broken`, 'agent.json', '{"comand": []}')
  write('.mine', 'NOTES.md', 'mine')
  write('.mine/skills/review', 'SKILL.md', 'skill')
  write('.mine/skills/review', '.env', 'A=b')

  try {
    await app.open()
    await page.getByRole('link', { name: 'Settings' }).click()
    const row = page.getByRole('list', { name: 'Agents' }).getByRole('listitem').filter({ hasText: 'Mine' })
    await expect(row).toContainText('can switch that off from inside')
    await expect(page.getByText('is passed over')).toContainText('unknown field "comand"')
    await row.getByRole('button', { name: 'Install Mine' }).click()
    await expect(row.getByRole('button', { name: 'Update Mine' })).toBeEnabled()
    await expect(row.getByRole('status')).toHaveText(/1\.\d+/)
    await app.audit('agents')

    const form = await app.newSandbox()
    await form.name.fill('own')
    await form.option('Agent', 'Mine').check()
    await form.root.getByRole('checkbox', { name: 'Instructions' }).check()
    await form.root.getByText('2 files to copy in').click()
    await expect(form.root.getByRole('list', { name: 'Not copied' })).toContainText('review/.env')
    await app.audit('bring')
    await form.start.click()
    await expect(form.root).toBeHidden()
    expect(await paddock.shell('own', 'cd ~/.mine; find -type f')).toBe('./NOTES.md\n')

    await page.getByRole('tab', { name: 'Settings' }).click()
    await page.getByRole('checkbox', { name: 'Skills' }).check()
    await page.getByRole('button', { name: 'Copy in' }).click()
    await expect(page.getByText('It has 1 file of your set-up')).toBeVisible()
    await page.getByRole('button', { name: 'Update Mine' }).click()
    await expect(page.getByText('is installed. If it is running')).toBeVisible()
    await app.audit('sandbox-agent')
    expect(await paddock.shell('own', 'ls -A ~/.mine/skills/review')).toBe('SKILL.md\n')
  } finally {
    rmSync(paddock.folder(definitions), { recursive: true })
    await paddock.run('agent', 'ls')
  }
})
