import { expect, type Locator, type Page } from '@playwright/test'

/** A sandbox's Changes tab. */
export class ChangesTab {
  readonly tab: Locator
  readonly panel: Locator
  readonly list: Locator
  /** The tree's files that are in the page. */
  readonly files: Locator
  readonly filter: Locator
  readonly change: Locator
  readonly diff: Locator
  readonly dialog: Locator
  readonly outcome: Locator
  readonly rescue: Locator
  readonly editor: Locator
  readonly note: Locator

  constructor(page: Page) {
    this.tab = page.getByRole('tab', { name: 'Changes' })
    this.panel = page.getByRole('tabpanel')
    this.list = page.getByRole('tree', { name: 'Changed files' })
    this.files = this.list.locator('[role=treeitem]:not([aria-expanded])')
    this.filter = page.getByRole('searchbox', { name: 'Filter by path' })
    this.change = page.getByRole('article', { name: 'Change' })
    this.diff = page.getByRole('group', { name: 'Diff' })
    this.dialog = page.getByRole('dialog')
    this.outcome = page.getByRole('region', { name: 'Outcome' })
    this.rescue = page.getByRole('region', { name: 'Deleted files' })
    this.editor = this.diff.getByRole('textbox', { name: 'Comment' })
    this.note = page.getByRole('textbox', { name: 'Note for the agent' })
  }

  /** Chooses a view, a turn or a layout. */
  choose(name: string) {
    return this.panel.getByRole('radio', { name, exact: true }).check()
  }

  /** The number of a line, such as "removed line 3". */
  line(which: string) {
    return this.diff.locator(`button[aria-label="Comment on ${which}"]`).first()
  }

  comment(lines: string) {
    return this.diff.getByRole('group', { name: `Comment on ${lines}`, exact: true })
  }

  file(path: string) {
    return this.files.filter({ hasText: path })
  }

  /** A row of the dialog that is open. */
  listed(text: string) {
    return this.dialog.getByRole('option').filter({ hasText: text })
  }

  press(button: string | RegExp) {
    return this.panel.getByRole('button', { name: button, exact: true }).click()
  }

  async confirm(button: 'Undo' | 'Put back' | 'Give up' | 'Close') {
    await this.dialog.getByRole('button', { name: button, exact: true }).click()
    await expect(this.dialog).toBeHidden()
  }
}
