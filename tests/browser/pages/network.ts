import type { Locator, Page } from '@playwright/test'

/** The rules for hosts, the hosts in Activity, and the Ports tab. */
export class Network {
  readonly rules: Locator

  constructor(private readonly page: Page) {
    this.rules = page.getByRole('region', { name: /^(Global host|Host) rules$/ })
  }

  #row(list: Locator, text: string) {
    return list.getByRole('listitem').filter({ has: this.page.getByText(text, { exact: true }) })
  }

  rule(host: string) {
    return this.#row(this.rules, host)
  }

  async addRule(effect: 'Allow' | 'Deny', host: string) {
    await this.rules.getByRole('radio', { name: effect }).check()
    await this.rules.getByRole('textbox', { name: 'Host' }).fill(host)
    await this.rules.getByRole('button', { name: 'Add host' }).click()
  }

  mode(name: string) {
    return this.page.getByRole('radiogroup', { name: 'Network' }).getByRole('radio', { name })
  }

  traffic(host: string) {
    return this.#row(this.page.getByRole('region', { name: 'Hosts', exact: true }), host)
  }

  server(port: number) {
    return this.#row(this.page.getByRole('list', { name: 'Servers' }), String(port))
  }

  /** Clicks something that opens a tab, and returns that. */
  async tabFrom(button: Locator) {
    const [tab] = await Promise.all([this.page.context().waitForEvent('page'), button.click()])
    await tab.waitForURL(/^http/)
    return tab
  }
}
