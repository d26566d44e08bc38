import type { Locator, Page } from '@playwright/test'

/** The approval card, where only one is shown. */
export class Card {
  readonly root: Locator
  readonly command: Locator
  readonly marked: Locator
  readonly environment: Locator
  readonly always: Locator

  constructor(page: Page) {
    this.root = page.getByRole('article')
    this.command = this.root.getByRole('group', { name: 'Command' })
    this.marked = this.command.locator('mark')
    this.environment = this.root.getByRole('group', { name: 'Environment' })
    this.always = this.root.getByRole('button', { name: 'Always allow' })
  }

  allowOnce() {
    return this.root.getByRole('button', { name: 'Allow once' }).click()
  }

  async widen(pattern: string) {
    await this.root.getByRole('button', { name: 'Widen' }).click()
    await this.root.getByRole('radio', { name: pattern, exact: true }).check()
  }

  async deny(reason: string) {
    await this.root.getByRole('button', { name: 'Deny, and say why' }).click()
    await this.root.getByRole('textbox', { name: 'Reason' }).fill(reason)
    await this.root.getByRole('button', { name: 'Deny', exact: true }).click()
  }
}
