import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { SandboxPage } from '../pages/sandbox'
import { newLaptop } from '../support/laptop'
import type { Paddock } from '../support/paddock'
import { test as base, expect } from '../support/test'

const test = base.extend<{ own: Paddock }>({
  own: async ({}, use) => {
    const paddock = newLaptop()
    await paddock.skipWizard()
    await use(paddock)
    await paddock.run('quit')
  },
})

const databaseOf = (paddock: Paddock) => join(paddock.env.PADDOCK_HOME ?? '', 'data', 'paddock.db')

function logCommands(paddock: Paddock, sandbox: string, amount: number) {
  const insert = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${amount})
    INSERT INTO activity (time, sandbox, kind, subject, cwd, requester, outcome, decided_by, reason)
    SELECT ${Date.now()}, '${sandbox}', 'command', 'make case-' || i || '-done', '', 'Codex', 'allowed', 'you', ''
    FROM n`
  const run = 'import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=60).executescript(sys.argv[2])'
  execFileSync('python3', ['-c', run, databaseOf(paddock), insert])
}

test('long names, 50 sandboxes and 100,000 activity rows stay usable @local', async ({ own, app }) => {
  const { page, sidebar } = app
  const long = 'warehouse'.padEnd(40, 'w')
  await own.run('create', long, own.folder(`code/${long.repeat(4)}`), '--isolation', 'host')
  const tasks = Array.from({ length: 49 }, (_, index) => `task-${index + 1}`)
  for (let at = 0; at < tasks.length; at += 7)
    await Promise.all(tasks.slice(at, at + 7).map((name) => own.run('create', name, '--isolation', 'host')))
  logCommands(own, long, 100_000)
  await app.open(own)

  await test.step('the sidebar counts as people do, and finds one', async () => {
    const names = [...tasks, long].map((name) => new RegExp(`${name}\\s`))
    await expect(sidebar.getByRole('listitem')).toHaveText(names)
    await expect(sidebar.getByRole('link', { name: 'Settings' })).toBeInViewport()
    const find = sidebar.getByRole('searchbox', { name: 'Find a sandbox' })
    await find.fill('WARE')
    await expect(sidebar.getByRole('listitem')).toHaveCount(1)
    await find.press('Enter')
    await expect(page.getByRole('heading', { name: long })).toBeVisible()
    await find.clear()
    await expect(app.entry(long)).toBeInViewport()
  })

  await test.step('the keyboard gets past the list', async () => {
    await sidebar.getByRole('button', { name: 'Go to the page' }).press('Enter')
    await page.keyboard.press('Tab')
    await expect(page.getByRole('button', { name: 'Open in editor' })).toBeFocused()
    await page.keyboard.press('Tab')
    const stop = page.getByRole('button', { name: 'Stop' })
    await expect(stop).toBeFocused()
    await expect(stop).toBeInViewport({ ratio: 1 })
  })

  await test.step('the log shows a page at a time, and finds its oldest row', async () => {
    await page.getByRole('tab', { name: 'Activity' }).click()
    const rows = page.getByRole('list', { name: 'Activity' }).getByRole('listitem')
    await expect(rows).toHaveCount(50)
    await expect(rows.first()).toContainText('case-100000-done')
    await page.getByRole('button', { name: 'Show older' }).click()
    await expect(rows).toHaveCount(100)
    await page.getByRole('searchbox', { name: 'Search activity' }).fill('case-1-done')
    await expect(rows).toHaveText([/case-1-done/])
  })

  await test.step('the bar above the settings leads to their end', async () => {
    await page.getByRole('tab', { name: 'Settings' }).click()
    const last = page.getByRole('group', { name: 'Jump to' }).getByRole('button', { name: 'Lifetime' })
    await last.click()
    await expect(page.getByRole('region', { name: 'When it ends' })).toBeInViewport()
    await expect(last).toBeInViewport()
    await expect(last).toHaveAttribute('aria-current', 'true')
    const tooWide = page
      .locator('html, .scroll')
      .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length)
    expect(await tooWide).toBe(0)
    await app.audit('crowd')
    await page.reload()
    await expect(page.getByRole('region', { name: 'When it ends' })).toBeInViewport()
  })

  await test.step('the palette finds a section, an action and a tab, and leaves Ctrl+K to a terminal', async () => {
    const palette = page.getByRole('dialog', { name: 'Command palette' })
    async function choose(keys: string, typed: string) {
      await page.keyboard.press(keys)
      await palette.getByRole('combobox').fill(typed)
      await page.keyboard.press('Enter')
      await expect(palette).toBeHidden()
    }
    await choose('Control+k', 'task-17 hidden')
    await expect(page).toHaveURL(/task-17\/settings\/folders$/)
    await expect(page.getByRole('region', { name: 'Folders', exact: true })).toBeInViewport()
    await choose('Control+k', 'stop task-18')
    await expect(app.entry('task-18')).toContainText('Stopped')
    await choose('Control+k', 'trmnl')
    const sandbox = new SandboxPage(page, 'task-17')
    await sandbox.type('cat -v')
    await page.keyboard.press('Control+k')
    await page.keyboard.press('Enter')
    await expect(sandbox.screen).toContainText('^K')
    await page.keyboard.press('Control+Shift+P')
    await page.keyboard.press('ArrowDown')
    await expect(palette.getByRole('option', { selected: true })).toBeInViewport()
    await app.audit('palette')
    await page.keyboard.press('Escape')
    await expect(page.getByRole('textbox', { name: 'Terminal input' })).toBeFocused()
  })
})

test('the window tells of a damaged database until that is dismissed @local', async ({ own, app }) => {
  await own.run('quit')
  writeFileSync(databaseOf(own), 'not a database'.repeat(100))
  await app.open(own)
  const banner = app.page.getByRole('region', { name: 'Database' })
  await expect(banner).toContainText('database was damaged')
  await app.audit('damaged')
  await banner.getByRole('button', { name: 'Dismiss' }).click()
  await expect(banner).toBeHidden()
})
