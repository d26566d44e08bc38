import { defineConfig } from '@playwright/test'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Options } from './support/test'

// The shell draws no browser window around each page, so it needs less of the processor.
const chromium = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium-headless-shell'))
  .find(existsSync)
if (!chromium) throw new Error('There is no `chromium-headless-shell` on PATH. `make test` installs it.')

export default defineConfig<object, Options>({
  testDir: 'specs',
  outputDir: 'test-results',
  globalSetup: './support/start-stage.ts',
  reporter: 'list',
  workers: 1,
  retries: 0,
  forbidOnly: true,
  // Tests wait for events, so these only bound a failure on a busy machine.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  use: {
    actionTimeout: 60_000,
    // A small window, where what matters is soonest out of view.
    viewport: { width: 900, height: 600 },
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: chromium,
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
        '--disable-quic',
        '--disable-gpu',
        '--disable-software-rasterizer',
      ],
    },
  },
  projects: [
    // The first run prepares the image that all other tests use.
    { name: 'first run', testMatch: 'first-run.setup.ts', timeout: 900_000 },
    { name: 'window', testMatch: '*.spec.ts', dependencies: ['first run'] },
    // The same tests once more, with their sandboxes on a remote.
    {
      name: 'remote',
      testMatch: '*.spec.ts',
      dependencies: ['first run'],
      use: { remote: true },
      grep: process.env.REMOTE_ALL ? undefined : /@remote/,
      grepInvert: /@local/,
    },
  ],
})
