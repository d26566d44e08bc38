import { expect, test, type Page } from '@playwright/test'
import { violations } from '../support/axe'
import type { Paddock } from '../support/paddock'
import { Card } from './card'
import { NewSandboxForm } from './new-sandbox'
import { SandboxPage } from './sandbox'

// Only these rules can tell one colour scheme from the other.
const colourRules = ['color-contrast', 'link-in-text-block']

/** The app in one tab of the browser. */
export class App {
  constructor(
    public page: Page,
    private readonly paddock: Paddock,
  ) {}

  get sidebar() {
    return this.page.getByRole('navigation', { name: 'Paddock' })
  }

  get card() {
    return new Card(this.page)
  }

  async open(paddock = this.paddock) {
    await this.page.goto((await paddock.ui()).url)
    await expect(this.page.getByRole('navigation')).toBeVisible()
  }

  /** Closes the tab, and opens the app in a new one. */
  async reopen() {
    await this.page.close()
    this.page = await this.page.context().newPage()
    await this.open()
  }

  go(link: string | RegExp) {
    return this.sidebar.getByRole('link', { name: link }).click()
  }

  entry(sandbox: string) {
    return this.sidebar.getByRole('listitem').filter({ has: this.page.getByText(sandbox, { exact: true }) })
  }

  async showSandbox(name: string) {
    await this.entry(name).getByRole('link').click()
    const sandbox = new SandboxPage(this.page, name)
    await expect(sandbox.title).toBeVisible()
    return sandbox
  }

  async newSandbox() {
    await this.go('New sandbox')
    return new NewSandboxForm(this.page)
  }

  /** Runs axe on the screen in both colour schemes. With SCREENSHOTS set, also saves pictures of it. */
  async audit(screen: string) {
    for (const colorScheme of ['dark', 'light'] as const) {
      await this.page.emulateMedia({ colorScheme })
      const found = await violations(this.page, colorScheme === 'dark' ? colourRules : undefined)
      expect.soft(found, `accessibility of ${screen}, ${colorScheme}`).toEqual([])
      if (process.env.SCREENSHOTS)
        await this.page.screenshot({ path: test.info().outputPath(`${screen}-${colorScheme}.png`) })
    }
  }
}
