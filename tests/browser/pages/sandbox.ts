import { expect, type Locator, type Page } from '@playwright/test'
import { RulesEditor } from './rules'

export type Tab = 'Agent' | 'Terminal' | 'Ports' | 'Activity' | 'Settings'

/** One sandbox's header and tabs. */
export class SandboxPage {
  readonly title: Locator
  readonly header: Locator
  readonly state: Locator
  readonly panel: Locator
  /** The terminal's rows that are in view. */
  readonly screen: Locator
  readonly entries: Locator
  readonly search: Locator
  readonly rules: RulesEditor

  constructor(
    private readonly page: Page,
    name: string,
  ) {
    this.title = page.getByRole('heading', { name, exact: true, level: 1 })
    this.header = page.locator('header')
    this.state = page.getByRole('status', { name: 'State' })
    this.panel = page.getByRole('tabpanel')
    this.screen = this.panel.locator('.xterm-rows')
    this.entries = page.getByRole('list', { name: 'Activity' }).getByRole('listitem')
    this.search = page.getByRole('searchbox', { name: 'Search activity' })
    this.rules = new RulesEditor(page)
  }

  show(tab: Tab) {
    return this.page.getByRole('tab', { name: tab }).click()
  }

  press(button: 'Start' | 'Stop') {
    return this.header.getByRole('button', { name: button }).click()
  }

  /** The figure that the header shows, in cores or in MB. */
  async usage(of: 'CPU' | 'Memory') {
    const text = await this.header.innerText()
    const [, amount, unit] = new RegExp(`${of}\\s+([\\d.]+)(?: of [\\d.]+)?(?: ([KMG])B)?`).exec(text) ?? []
    return Number(amount) * ({ K: 1 / 1024, G: 1024 }[unit ?? ''] ?? 1)
  }

  async type(line: string) {
    const input = this.panel.getByRole('textbox', { name: 'Terminal input' })
    await input.focus()
    await this.page.keyboard.insertText(line)
    // Claude Code takes an Enter that arrives with the text for part of a paste.
    await expect(this.screen).toContainText(line)
    await input.press('Enter')
  }

  /** Pages back through the scrollback until a text is in view. */
  async scrollBackTo(text: string) {
    await expect(async () => {
      await this.panel.getByRole('textbox', { name: 'Terminal input' }).press('Shift+PageUp')
      expect(await this.screen.innerText()).toContain(text)
    }).toPass({ intervals: [50], timeout: 60_000 })
  }

  async remove() {
    await this.show('Settings')
    await this.panel.getByRole('button', { name: 'Remove sandbox' }).click()
    await this.page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click()
  }
}
