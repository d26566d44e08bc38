import type { Locator, Page } from '@playwright/test'

/** The rules editor, of a sandbox or of all. */
export class RulesEditor {
  readonly root: Locator
  readonly verdict: Locator

  constructor(page: Page) {
    this.root = page.getByRole('region', { name: /^(Rules|Global rules)$/ })
    this.verdict = this.root.getByRole('status', { name: 'Verdict' })
  }

  rule(pattern: string) {
    return this.root
      .getByRole('listitem')
      .filter({ has: this.root.page().getByText(pattern, { exact: true }) })
  }

  async add(effect: 'Allow' | 'Deny', pattern: string) {
    await this.root.getByRole('radio', { name: effect }).check()
    await this.root.getByRole('textbox', { name: 'Pattern' }).fill(pattern)
    await this.root.getByRole('button', { name: 'Add rule' }).click()
    await this.rule(pattern).waitFor()
  }

  remove(pattern: string) {
    return this.rule(pattern).getByRole('button', { name: 'Remove' }).click()
  }

  try(command: string) {
    return this.root.getByRole('textbox', { name: 'Try a command' }).fill(command)
  }
}
