import { defineConfig } from '@playwright/test'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

const chromium = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync)
if (!chromium) throw new Error('There is no `chromium` on PATH. `make test` installs it.')

export default defineConfig({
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
      ],
    },
  },
  projects: [
    // The first run prepares the image that all other tests use.
    { name: 'first run', testMatch: 'first-run.setup.ts', timeout: 900_000 },
    { name: 'window', testMatch: '*.spec.ts', dependencies: ['first run'] },
  ],
})
