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

  button(name: string) {
    return this.root.getByRole('button', { name, exact: true })
  }

  /** What the card shows under a label, such as Host, Address or Detail. */
  part(name: string) {
    return this.root.getByRole('group', { name, exact: true })
  }

  /** The tick box of one of several hosts. */
  host(name: string) {
    return this.root.getByRole('checkbox', { name, exact: true })
  }

  allowOnce() {
    return this.root.getByRole('button', { name: 'Allow once' }).click()
  }

  async widen(pattern: string) {
    await this.root.getByRole('button', { name: 'Widen' }).click()
    await this.root.getByRole('radio', { name: pattern, exact: true }).check()
  }

  async deny(reason: string, how: 'Deny' | 'Always deny' = 'Deny') {
    await this.root.getByRole('button', { name: 'Deny, and say why' }).click()
    await this.root.getByRole('textbox', { name: 'Reason' }).fill(reason)
    await this.button(how).click()
  }
}
