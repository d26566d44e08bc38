import { test as base, expect } from '@playwright/test'
import { randomUUID } from 'node:crypto'
import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { App } from '../pages/app'
import type { SandboxPage } from '../pages/sandbox'
import { aimedLaptop } from './laptop'
import { Paddock } from './paddock'

interface Fixtures {
  paddock: Paddock
  /** Console errors that this test causes on purpose. Any other fails it. */
  expectedErrors: RegExp[]
  app: App
  /** Makes a sandbox that shares ~/code/NAME, and shows it. */
  openSandbox: (name: string, ...flags: string[]) => Promise<SandboxPage>
}

export interface Options {
  /** Runs the tests from a laptop with no engine, for which the stage's computer is a remote. */
  remote: boolean
}

export const test = base.extend<Fixtures, Options & { laptop?: Paddock }>({
  remote: [false, { option: true, scope: 'worker' }],

  laptop: [
    async ({ remote }, use) => {
      const laptop = remote ? await aimedLaptop() : undefined
      await use(laptop)
      await laptop?.run('quit')
    },
    { scope: 'worker' },
  ],

  paddock: async ({ laptop }, use) => {
    const paddock = new Paddock(laptop?.env, laptop?.remote)
    // The same test has used these folders already.
    if (laptop) renameSync(paddock.folder('code'), join(paddock.userHome, randomUUID()))
    await use(paddock)
    await paddock.removeSandboxes()
    paddock.close()
  },

  expectedErrors: ({}, use) => use([]),

  app: async ({ context, paddock, expectedErrors }, use) => {
    const errors: string[] = []
    context.on('console', (message) => {
      if (message.type() === 'error') errors.push(`${message.text()} at ${message.location().url}`)
    })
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
