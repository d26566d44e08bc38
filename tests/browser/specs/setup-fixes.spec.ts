import { execFileSync } from 'node:child_process'
import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Wizard } from '../pages/wizard'
import { Paddock } from '../support/paddock'
import { expect, test } from '../support/test'

const locate = (program: string) =>
  execFileSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).trim()

test('the wizard installs Podman after a yes, and checks again @local', async ({ app, paddock }) => {
  const { page } = app
  const bin = paddock.folder('bare/bin')
  const script = (name: string, body: string) =>
    writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 })
  for (const program of ['env', 'ln', 'sleep', 'newuidmap', 'newgidmap', 'fuse-overlayfs'])
    symlinkSync(locate(program), join(bin, program))
  script('sudo', 'shift; exec "$@"')
  script('apt-get', '[ $1 = update ] || { echo "Unpacking <b>$3</b>"; sleep 600; }')
  const bare = new Paddock({ PADDOCK_HOME: paddock.folder('bare/home'), PATH: bin })
  const wizard = new Wizard(page)
  const fix = page.getByRole('group', { name: 'Fix', exact: true })
  async function agree() {
    await wizard.button('Install Podman…').click()
    await expect(wizard.check('Podman')).toContainText('apt-get install -y podman')
    await expect(wizard.button('Run it')).toBeEnabled()
    await expect(wizard.button('Run it')).toBeInViewport()
  }

  try {
    await bare.run('engine', 'podman') // or a Docker of this machine's would do
    await app.open(bare)
    await wizard.stayLocal()
    await agree()
    await app.audit('remedy')
    await wizard.button('Run it').press('Enter')
    await expect(fix.getByRole('log')).toContainText('Unpacking <b>podman</b>')
    await expect(fix).toBeFocused()
    await wizard.button('Cancel').click()
    await expect(fix).toContainText('Cancelled.')

    script('apt-get', 'echo "E: Could not get lock"; exit 100')
    await agree()
    await wizard.button('Run it').click()
    await expect(fix.getByRole('alert')).toContainText('exit status 100')
    await wizard.button('Make a report').click()
    await expect(page.getByRole('log', { name: 'Report' })).toContainText(
      /fail +engine[^]*Could not get lock/,
    )
    await expect(page.getByRole('log', { name: 'Report' })).toBeInViewport({ ratio: 1 })
    await app.audit('report')

    script('apt-get', `[ $1 = update ] || ln -s ${locate('podman')} ${bin}`)
    await agree()
    await wizard.button('Run it').click()
    await expect(wizard.check('Podman').getByRole('img')).toHaveAccessibleName('Passed')
    await expect(wizard.button('Download')).toBeEnabled()
  } finally {
    await page.close()
    await bare.run('quit')
  }
})
