import type { Page } from '@playwright/test'
import { createHash } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, refusedRequest, test } from '../support/test'

/** Each row's text with the looks of its parts, and where the cursor is. */
const picture = (page: Page) =>
  page.locator('.xterm-rows > div').evaluateAll((rows) =>
    rows.map((row) =>
      [...row.children]
        .flatMap((span) => {
          const look = `${span.className} ${(span as HTMLElement).style.color}`.trim()
          return [...(span.textContent ?? '')].map((char) => (look ? `${char}<${look}>` : char))
        })
        .join('')
        .replace(/\s/g, ' ')
        .trimEnd(),
    ),
  )

// It never draws again, whatever happens to its size.
const fullScreen = String.raw`printf '\033[?1049h\033[?1h\033[2;3H\033[1;31mred\033[m 日本 🙂 e\314\201 \033(0lqk\033(B'
printf '\033[4;8r\033[8H'; seq 20; printf '\033[r\033[10H\033[44m\033[K\033[38;2;250;200;0mbar\033[m\033[10G\033[2@'
yes "$(printf '\033[H.')" | head -n 300000
printf '\033[12;5Hdrawn-once'; stty raw; head -c 5 | od -An -c > /tmp/keys; stty sane; printf '\033[?1l\033[?1049l'`

test('the terminal feels native', async ({ app, paddock, openSandbox, expectedErrors }) => {
  expectedErrors.push(refusedRequest)
  const sandbox = await openSandbox('native')
  const { page } = app
  const { screen, panel } = sandbox
  const input = panel.getByRole('textbox', { name: 'Terminal input' })
  const rows = screen.locator('> div')
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])

  async function expectSize(label: string) {
    await expect(async () => {
      await sandbox.type(`clear; echo ${label}-$(stty size); printf "%$(tput cols)s" | tr ' ' =; echo @`)
      await expect(rows.nth(0)).toHaveText(new RegExp(`^${label}-${await rows.count()} `), { timeout: 5000 })
      await expect(rows.nth(1)).toHaveText(/^=+$/, { timeout: 5000 })
      await expect(rows.nth(2)).toHaveText('@', { timeout: 5000 })
    }).toPass()
  }

  await test.step('size: at the start, after a resize, and after coming back', async () => {
    await expect(screen).toContainText('@native')
    await paddock.shell('native', `echo 'PS1="> "; echo born-$(stty size)' >> ~/.bashrc`)
    await input.press('Control+Shift+T')
    await expect(screen).toContainText(`born-${await rows.count()} `)
    await page.setViewportSize({ width: 1000, height: 700 })
    await expectSize('resized')
    await sandbox.show('Activity')
    await page.setViewportSize({ width: 900, height: 600 })
    await sandbox.show('Terminal')
    await expect(screen).toContainText('resized-')
    await expectSize('back')
  })

  await test.step('a full-screen program is redrawn, with its modes; Shift+Enter', async () => {
    writeFileSync(join(paddock.folder('code/native'), 'draw'), fullScreen)
    await sandbox.type('sh draw')
    await expect(screen).toContainText('drawn-once')
    const before = await picture(page)
    await page.reload()
    await expect(screen).toContainText('drawn-once')
    await input.focus()
    await expect.poll(() => picture(page)).toEqual(before)
    await input.press('ArrowUp')
    await input.press('Shift+Enter')
    await expect(screen).toContainText('back-')
    expect((await paddock.shell('native', 'cat /tmp/keys')).trim()).toMatch(/^033 +O +A +033 +\\r$/)
  })

  await test.step('a long paste and an image', async () => {
    const text = Array.from({ length: 3000 }, (_, line) => `line ${line} of a long paste: 日本語\n`).join('')
    await page.evaluate((text) => navigator.clipboard.writeText(text.replaceAll('\n', '\r\n')), text)
    await sandbox.type('clear; echo ready-$((6 * 7)); sha256sum')
    await expect(screen).toContainText('ready-42')
    await input.press('Control+Shift+V')
    await input.press('Control+D')
    await expect(screen).toContainText(createHash('sha256').update(text).digest('hex'))

    await page.evaluate(async () => {
      const canvas = new OffscreenCanvas(3, 2)
      canvas.getContext('2d')
      await navigator.clipboard.write([new ClipboardItem({ 'image/png': await canvas.convertToBlob() })])
    })
    await page.keyboard.insertText('clear; od -An -tx1 -j16 -N8 ')
    await input.press('Control+Shift+V')
    await expect(screen).toContainText(/\/tmp\/pasted\.\w+\/image\.png/)
    await input.press('Enter')
    await expect(screen).toContainText('00 00 00 03 00 00 00 02')
  })

  await test.step('a wrapped link opens whole, in the sandbox’s own server', async () => {
    void paddock.shell('native', 'python3 -m http.server 8765')
    await expect(page.getByRole('tab', { name: 'Ports' })).toContainText('1')
    for (const [digit, wrap] of [
      ['7', 'cat'],
      ['9', 'fold -w $(tput cols)'],
    ] as const) {
      await sandbox.type(`clear; printf 'http://localhost:8765/?%0150d\\n' 0 | tr 0 ${digit} | ${wrap}`)
      await expect(rows.nth(1)).toHaveText(new RegExp(`^${digit}+$`))
      const { x, y } = (await rows.nth(1).boundingBox())!
      await page.mouse.move(x + 20, y + 200)
      await page.mouse.move(x + 20, y + 8)
      await expect(panel).toContainText('Opens localhost:8765')
      const opened = page.context().waitForEvent('page')
      await page.mouse.click(x + 20, y + 8)
      const tab = await opened
      await expect(tab).toHaveTitle(/^Directory listing/)
      expect(new URL(tab.url()).search).toBe(`?${digit.repeat(150)}`)
      await tab.close()
    }
  })

  await test.step('search and copy', async () => {
    await sandbox.type('clear; echo needle-$((6 * 7)); seq 100; echo needle-$((6 * 8))')
    await expect(screen).toContainText('needle-48')
    await input.press('Control+Shift+F')
    await page.keyboard.insertText('NEEDLE-4')
    await expect(panel.getByRole('search')).toContainText('2 of 2')
    await page.keyboard.press('Enter')
    await expect(screen).toContainText('needle-42')
    await app.audit('terminal-search')
    await page.keyboard.press('Escape')
    await page.keyboard.press('Control+Shift+C')
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('needle-4')

    await sandbox.type(`printf '\\033]52;c;%s\\a' $(printf offered | base64)`)
    await expect(panel).toContainText('Copy offered')
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('needle-4')
    await panel.getByRole('button', { name: 'Copy' }).click()
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('offered')
  })

  await test.step('a flood leaves the page and Ctrl+C working, and tabs are apart', async () => {
    await sandbox.type('yes flood-$((6 * 7))')
    await expect(screen).toContainText('flood-42')
    await panel.getByRole('button', { name: 'Close shell 2' }).click()
    await panel.getByRole('button', { name: 'Keep it' }).click()
    await input.press('Control+C')
    await sandbox.type('sleep 4242')
    await expect.poll(() => paddock.shell('native', 'pgrep -c sleep || true')).toBe('1\n')
    await input.press('Control+PageUp')
    await expect(screen).toContainText('@native')
    await expect(screen).not.toContainText('flood-42')
    await panel.getByRole('button', { name: 'Close shell 2' }).click()
    await panel.getByRole('button', { name: 'Close anyway' }).click()
    await expect(panel.getByRole('button', { name: 'Shell 2' })).toHaveCount(0)
    await expect.poll(() => paddock.shell('native', 'pgrep -c sleep || true')).toBe('0\n')
  })

  await test.step('an MCP server is added in Settings', async () => {
    await sandbox.show('Settings')
    const section = panel.getByRole('region', { name: 'MCP servers' })
    await paddock.run('mcp-server', 'add', '--global', 'shared', '--url', 'http://localhost:1/mcp')
    await expect(section.getByRole('listitem')).toContainText('Every container')
    await section.getByRole('button', { name: 'Add server' }).click()
    await section.getByLabel('Name').fill('My notes')
    await section.getByLabel('Command or address').fill(`node "my notes.js"`)
    await section.getByRole('button', { name: 'Save' }).click()
    await expect(section.getByRole('alert')).toContainText('small letters')
    await app.audit('mcp-servers')
    await section.getByLabel('Name').fill('notes')
    await section.getByRole('button', { name: 'Save' }).click()
    const written = () => paddock.shell('native', 'cat /etc/claude-code/plugin/.mcp.json')
    await expect.poll(written).toMatch(/"args": \["my notes.js"\].*"shared"/s)
    await section.getByRole('button', { name: 'Remove notes' }).click()
    await section.getByRole('button', { name: 'Add server' }).click()
    await section.getByLabel('Command or address').evaluate((input) => {
      const clipboardData = new DataTransfer()
      clipboardData.setData(
        'text/plain',
        '{"mcpServers": {"one": {"command": "a"}, "two": {"command": "b"}}}',
      )
      input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
    })
    await expect(section.getByRole('status')).toContainText('shown next: two')
    await app.audit('mcp-servers-pasted')
    for (const name of ['one', 'two']) {
      await expect(section.getByLabel('Name')).toHaveValue(name)
      await section.getByRole('button', { name: 'Save' }).click()
      await expect(section.getByRole('button', { name: `Edit ${name}` })).toBeVisible()
      await paddock.run('mcp-server', 'rm', 'native', name)
    }
    await paddock.run('mcp-server', 'rm', '--global', 'shared')
    await expect.poll(written).not.toMatch(/notes|shared/)
  })
})
