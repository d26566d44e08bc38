import type { Page } from '@playwright/test'
import library from 'axe-core'

declare const axe: typeof library

/** Lists what axe finds wrong on a page, by all its rules or the given ones. */
export async function violations(page: Page, runOnly?: string[]) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(library.source)
  // Describing what passes, and carrying that out of the page, would take longer than the checks.
  return page.evaluate(async (runOnly) => {
    // The colours in a terminal are its program's choice.
    const found = await axe.run({ exclude: ['.xterm-rows'] }, { runOnly, resultTypes: ['violations'] })
    return found.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
  }, runOnly)
}
