import { availableParallelism } from 'node:os'
import { NewSandboxForm } from '../pages/new-sandbox'
import { RulesEditor } from '../pages/rules'
import { SandboxPage } from '../pages/sandbox'
import { Wizard } from '../pages/wizard'
import { setLine, stage, unreachableImage } from '../support/stage'
import { expect, refusedRequest, test } from '../support/test'

test('the wizard leads from a fresh computer to a running agent', async ({
  app,
  paddock,
  expectedErrors,
}) => {
  const { page } = app
  const { image, modelKey, modelUrl } = stage()
  const wizard = new Wizard(page)
  await app.open()
  await wizard.stayLocal()

  await test.step('the computer is checked, and a warning is no wall', async () => {
    await expect(wizard.check('Podman').getByRole('img')).toHaveAccessibleName('Passed')
    await expect(wizard.check('Disk space')).toContainText('free, 10 GB recommended')
    await expect(wizard.check('Memory')).toContainText('8 GB recommended')
    await expect(wizard.check('Processors')).toContainText('4 recommended')
    if (availableParallelism() < 4)
      await expect(wizard.check('Processors').getByRole('img')).toHaveAccessibleName('Warning')
    await expect(wizard.button('Download')).toBeEnabled()
    await expect(wizard.button('Get the image later')).toBeEnabled()
    await expect(wizard.button('Continue without isolation')).toBeHidden()
    await app.audit('checks')
  })

  await test.step('a registry that does not answer is named, beside the fallbacks', async () => {
    await wizard.button('Other ways').click()
    await wizard.useImage(unreachableImage)
    await expect(wizard.image.getByRole('alert')).toContainText(unreachableImage, { timeout: 15_000 })
    await expect(wizard.image.getByRole('alert')).toContainText('No registry answers')
    await expect(wizard.otherWays.getByRole('textbox', { name: 'Another image' })).toHaveValue(
      unreachableImage,
    )
    await expect(wizard.otherWays.getByRole('textbox', { name: 'Image file' })).toBeVisible()
    await expect(wizard.button('Build from Debian packages')).toBeInViewport()
    await expect(wizard.button('Continue')).toBeDisabled()
    await app.audit('no-registry')
  })

  await test.step('a slow download shows its progress, and can be cancelled', async () => {
    await setLine('slow')
    await wizard.useImage(image)
    await expect(wizard.layers).toHaveCount(2)
    await expect(wizard.image).toContainText(/of [\d.]+ MB · [\d.]+ [KM]B\/s · \d+ (s|min) left/)
    for (const bar of [wizard.download, wizard.layers.first(), wizard.layers.last()])
      await expect(bar).toHaveAttribute('aria-valuenow', /^[1-9]/)
    await expect(wizard.layers.last()).toBeInViewport()
    await expect(wizard.otherWays).toBeHidden()
    await app.audit('download')
    await wizard.button('Cancel').click()
    await expect(wizard.image).toContainText('Cancelled.')
    await expect(wizard.download).toBeHidden()
  })

  await test.step('a download that is cut says so', async () => {
    await setLine('cut')
    await wizard.button('Retry').click()
    await expect(wizard.image.getByRole('alert')).toContainText('was cut off', { timeout: 180_000 })
    await expect(wizard.image.getByRole('alert')).toContainText('try again')
    await app.audit('cut')
  })

  await test.step('a retry gets the image, whose preparation shows steps and log', async () => {
    await setLine('fast')
    await wizard.button('Retry').click()
    await expect(wizard.log).toContainText('==> Install Claude Code', { timeout: 300_000 })
    await expect(wizard.log).toBeInViewport({ ratio: 1 })
    await expect(wizard.step('Download').getByRole('img')).toHaveAccessibleName('Done')
    await app.audit('preparation')
    await expect(wizard.button('Cancel')).toBeHidden({ timeout: 600_000 })
    await expect(wizard.image).toContainText('The image is ready')
    await wizard.button('Continue').click()
  })

  await test.step('the key and the base URL are entered once', async () => {
    expectedErrors.push(refusedRequest)
    await expect(wizard.heading).toHaveText('Your agent')
    await page.getByLabel('API key').fill(modelKey)
    await page.getByLabel('Base URL').fill('not an address')
    await wizard.button('Back').click()
    await wizard.button('Continue').click()
    await expect(page.getByLabel('API key')).toHaveValue(modelKey)
    expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain(modelKey)
    await wizard.button('Continue').click()
    await expect(page.getByRole('alert')).toContainText('is not a web address')
    await app.audit('key')
    await page.getByLabel('Base URL').fill(modelUrl)
    await wizard.button('Continue').click()
  })

  await test.step('asking unless allowed is suggested, with starter rules', async () => {
    await expect(page.getByRole('radio', { name: 'Ask unless allowed' })).toBeChecked()
    await expect(page.getByRole('checkbox', { name: 'starter rules' })).toBeChecked()
    await app.audit('commands')
    await page.getByRole('radio', { name: 'Always ask' }).check()
    await wizard.button('Back').click()
    await wizard.button('Skip').click()
    await page.reload()
    await expect(page.getByRole('radio', { name: 'Always ask' })).toBeChecked()
    await page.getByRole('radio', { name: 'Ask unless allowed' }).check()
    await wizard.button('Continue').click()
  })

  await test.step('the first sandbox starts', async () => {
    paddock.folder('code/first')
    const form = new NewSandboxForm(page)
    await form.addFolder('~/code/first')
    await expect(form.option('Commands', 'Ask unless allowed')).toBeChecked()
    await app.audit('first-folder')
    await form.start.click()
    const sandbox = new SandboxPage(page, 'first')
    await expect(sandbox.state).toHaveText('Running')
    await expect(sandbox.screen).toContainText('Claude Code')
  })

  await test.step('Settings shows what was chosen, but not the key', async () => {
    await app.go('Settings')
    await expect(page.getByText('Key stored')).toBeVisible()
    await expect(page.getByLabel('API key')).toBeEmpty()
    await expect(page.getByLabel('Base URL')).toHaveValue(modelUrl)
    await expect(new RulesEditor(page).rule('git status *')).toBeVisible()
    await expect(page.getByText('The image is ready')).toBeVisible()
    await app.audit('settings')
  })

  await test.step('the rule for everyday commands can go, so that the other tests get cards', async () => {
    const rules = new RulesEditor(page)
    await expect(rules.rule('@everyday')).toContainText('publish, push or discard')
    await rules.remove('@everyday')
    await expect(rules.rule('@everyday')).toBeHidden()
  })
})
