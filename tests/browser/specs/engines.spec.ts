import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stage } from '../support/stage'
import { expect, refusedRequest, test } from '../support/test'

// Where the stage's Docker context points. A file there is a Docker that is installed, and stopped.
const socket = () => join(stage().dir, 'run', 'dockerd.sock')

test.afterEach(async ({ paddock }) => {
  rmSync(socket(), { force: true })
  await paddock.run('engine', 'auto')
})

test('with two engines, the form and the settings offer both', async ({ app, paddock, expectedErrors }) => {
  expectedErrors.push(refusedRequest)
  writeFileSync(socket(), '')
  await app.open()
  await app.go('Settings')
  const setting = app.page.getByRole('region', { name: 'Engine of new sandboxes' })
  await expect(setting.getByRole('radio', { name: 'Podman', exact: true })).toBeChecked()
  await setting.getByRole('radio', { name: 'Docker' }).check()
  await expect(app.page.getByText('Docker does not answer')).toBeVisible()
  expect(await paddock.json('engine')).toMatchObject({ default: 'docker' })
  await app.audit('engine-setting')
  await expect(setting.getByRole('radio', { name: 'Podman machine' })).toBeHidden()

  const form = await app.newSandbox()
  await expect(form.option('Engine', 'Docker')).toBeChecked()
  await expect(form.problem).toContainText('Docker does not answer')
  await form.option('Engine', 'Podman').check()
  await expect(form.cpu).toBeVisible()
  await form.option('Agent', 'Shell').check()
  await form.start.click()
  await expect(app.page.getByTitle('Its engine')).toHaveText('Podman')
  await expect(app.page.getByText('Shared kernel')).toBeVisible()
  await app.audit('engine-header')
})
