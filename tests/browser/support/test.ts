import { test as base, expect } from '@playwright/test'
import { App } from '../pages/app'
import type { SandboxPage } from '../pages/sandbox'
import { Paddock } from './paddock'

interface Fixtures {
  paddock: Paddock
  /** Console errors that this test causes on purpose. Any other fails it. */
  expectedErrors: RegExp[]
  app: App
  /** Makes a sandbox that shares ~/code/NAME, and shows it. */
  openSandbox: (name: string, ...flags: string[]) => Promise<SandboxPage>
}

export const test = base.extend<Fixtures>({
  paddock: async ({}, use) => {
    const paddock = new Paddock()
    await use(paddock)
    await paddock.removeSandboxes()
    paddock.close()
  },

  expectedErrors: ({}, use) => use([]),

  app: async ({ context, paddock, expectedErrors }, use) => {
    const errors: string[] = []
    context.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
    context.on('weberror', (thrown) => errors.push(thrown.error().stack ?? thrown.error().message))
    await use(new App(await context.newPage(), paddock))
    expect(errors.filter((error) => !expectedErrors.some((known) => known.test(error)))).toEqual([])
  },

  openSandbox: ({ app, paddock }, use) =>
    use(async (name, ...flags) => {
      await paddock.run('create', name, paddock.folder(`code/${name}`), ...flags)
      await app.open()
      return app.showSandbox(name)
    }),
})

/** Chromium logs every refused request, also one that the page handles. */
export const refusedRequest = /Failed to load resource: the server responded with a status of/

export { expect }
