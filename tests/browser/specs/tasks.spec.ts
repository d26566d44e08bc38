import { writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { Paddock } from '../support/paddock'
import { Project } from '../support/project'
import { expect, refusedRequest, test } from '../support/test'

// The prompt that asks for a resolution names the file, and so scripts the model.
const cart = 'run `sh resolve`'
const files = {
  [cart]: 'total\n',
  edit: 'until [ -e /tmp/go ]; do sleep 0.1; done; echo "$1" | tee run*\n',
  resolve: 'echo both | tee run*; git add -A; git commit --no-edit\n',
  'paddock.toml': 'allow = ["sh edit coupons", "sh resolve"]\n',
}

/** Starts the service anew, with a gh that notes its arguments and names a pull request. */
async function mockGitHub(paddock: Paddock) {
  const folder = paddock.folder('mock-gh')
  const script = `#!/bin/sh\necho "$@" > ${folder}/asked\necho https://forge.example/shop/pull/7\n`
  writeFileSync(join(folder, 'gh'), script, { mode: 0o755 })
  await new Paddock(paddock.env).run('quit')
  await new Paddock({ ...paddock.env, PATH: folder + delimiter + paddock.env.PATH }).ui()
}

test('three prompts become tasks that are answered, landed, pushed and removed', async ({
  app,
  paddock,
  expectedErrors,
}) => {
  expectedErrors.push(refusedRequest)
  const { page } = app
  const shop = new Project(paddock, 'tasks/shop', files)
  const [coupons, dark, vite] = ['fix-cart-coupons', 'add-dark-mode', 'upgrade-vite-config']
  const main = page.getByRole('main')
  const dialog = page.getByRole('dialog')
  const prompt = main.getByRole('textbox', { name: 'Prompt' })
  const button = (name: string | RegExp, within = main) => within.getByRole('button', { name, exact: true })
  const row = (name: string) => main.getByRole('rowgroup', { name })
  const showProject = () => app.sidebar.getByRole('link', { name: 'shop', exact: true }).click()
  const send = async (text: string) => {
    await prompt.fill(text)
    await prompt.press('Enter')
    await expect(prompt).toBeEmpty()
  }
  const land = async (way: string, verb: string) => {
    await button('Land').click()
    await button(`${way}…`, dialog).click()
    await button(verb, dialog).click()
  }
  await mockGitHub(paddock)
  await app.open()

  await test.step('a folder with no sandbox has a page, which asks the one question', async () => {
    await app.go('Open a project')
    const path = main.getByLabel('Folder path')
    await path.fill(paddock.folder('code/tasks'))
    await path.press('Enter')
    await expect(main.getByRole('alert')).toContainText(/is not a git repository.*git init/s)
    await path.fill('~/code/tasks/shop')
    await path.press('Enter')
    await expect(main.locator('header')).toContainText('~/code/tasks/shop · main')
    await expect(main.getByRole('region', { name: 'What the project asks for' })).toContainText('sh resolve')
    await prompt.fill('Not sent yet')
    await expect(button('Start task')).toBeDisabled()
    await app.audit('project-question')
    await button('Use this').click()
    await expect(button('Start task')).toBeEnabled()
    await button('Project settings').click()
    await expect(dialog).toContainText('Accepted')
    await app.audit('project-settings')
    if (paddock.remote) {
      await button('Close', dialog).click()
      await main.getByLabel('Where it runs').selectOption(paddock.remote)
    }
  })

  await test.step('the prompt outlasts a reload, and a branch that is gone', async () => {
    shop.git('branch', 'old')
    await page.reload()
    await expect(prompt).toHaveValue('Not sent yet')
    await main.getByLabel('From').selectOption('From old')
    shop.git('branch', '-D', 'old')
    await button('Start task').click()
    await expect(main.getByRole('alert')).toContainText(/no branch, tag or commit "old".*git branch -a/s)
    await page.reload()
    await button('Edit').click()
    await expect(prompt).toHaveValue('Not sent yet')
    await main.getByLabel('From').selectOption('From main')
  })

  await test.step('three prompts start at once, and each shows its state', async () => {
    await send('Fix the cart coupons: run `sh edit coupons`')
    await send('Add a dark mode: run `sh edit dark`')
    await send('Upgrade the Vite config: please fail')
    await expect(row(coupons)).toContainText(/Working.*sh edit coupons/s)
    await expect(row(dark)).toContainText('Needs you')
    await expect(row(vite)).toContainText(/Failed.*scripted-failure/s)
    await expect(app.sidebar.getByRole('list', { name: 'shop' }).getByRole('listitem')).toHaveText([
      /add-dark-mode\s+Needs you/,
      /fix-cart-coupons\s+Working/,
      /upgrade-vite-config\s+Failed/,
    ])
    await paddock.shell(coupons, `setsid node -e 'http.createServer().listen(5174)' >/dev/null 2>&1 &`)
    await expect(button('Open :5174', row(coupons))).toBeVisible()
    await app.audit('tasks')
    await expect(app.card.command).toHaveText('sh edit dark')
    await app.card.allowOnce()
    await Promise.all([coupons, dark].map((name) => paddock.shell(name, 'touch /tmp/go')))
    for (const name of [coupons, dark]) await expect(row(name)).toContainText(/Ready to review.*\+1\s+−1/s)
    expect(shop.git('status', '--short')).toBe('')
  })

  await test.step('Try again gives the failed prompt anew', async () => {
    const failedAt = async () =>
      (await paddock.sandboxes()).find(({ name }) => name === vite)?.agentStatus?.since
    const before = await failedAt()
    await button('Try again', row(vite)).click()
    await expect.poll(failedAt).not.toBe(before)
    await expect(row(vite)).toContainText('Failed')
  })

  await test.step('the first lands, which can be undone', async () => {
    await row(coupons).getByRole('link', { name: 'Review' }).click()
    await expect(main.getByRole('group', { name: 'Task' })).toContainText(`paddock/${coupons}`)
    await land('Merge', 'Merge')
    await expect(main.locator('header').first()).toContainText('Landed on main')
    expect(shop.read(cart)).toBe('coupons\n')
    await button('Land').click()
    await app.audit('land-menu')
    await button('Undo the landing on main', dialog).click()
    await expect(main).toContainText('is undone')
    expect(shop.read(cart)).toBe('total\n')
    await land('Squash and merge', 'Squash and merge')
    await expect(button('Remove the task')).toBeVisible()
  })

  await test.step('the second conflicts, its agent resolves that, and it lands', async () => {
    await app.showSandbox(dark)
    await expect(main.getByRole('group', { name: 'Task' })).toContainText('1 commit behind main')
    await land('Merge', 'Merge')
    await expect(dialog.getByRole('alert')).toContainText('It conflicts with main')
    await app.audit('land-conflict')
    await button('Cancel', dialog).click()
    expect(shop.read(cart)).toBe('coupons\n')
    await button('Update from main').click()
    await expect(main).toContainText('The merge has conflicts in')
    await app.audit('task-conflict')
    await button('Ask Claude Code to resolve').click()
    await expect(main.getByRole('group', { name: 'Task' })).toContainText('2 commits ahead of main')
    await land('Merge', 'Merge')
    await expect(button('Remove the task')).toBeVisible()
    expect(shop.read(cart)).toBe('both\n')
  })

  await test.step('the third is pushed with a pull request, after a refusal that keeps the message', async () => {
    await paddock.shell(vite, 'echo new > vite.txt')
    await app.showSandbox(vite)
    await button('Land').click()
    await button('Open a pull request…', dialog).click()
    await dialog.getByLabel('Message').fill('Move to the new Vite')
    await button('Push and open', dialog).click()
    await expect(dialog.getByRole('alert')).toContainText('git remote add origin')
    const origin = paddock.folder('code/tasks/origin.git')
    shop.git('init', '--bare', '--initial-branch=main', origin)
    shop.git('remote', 'add', 'origin', origin)
    await button('Push and open', dialog).click()
    await expect(button('View the pull request')).toHaveAttribute('title', /pull\/7$/)
    expect(shop.git('-C', origin, 'log', '-1', '--format=%s', `paddock/${vite}`)).toBe('Move to the new Vite')
    expect(shop.read('../../../mock-gh/asked')).toMatch(/--title Move to the new Vite .*--base main/)
    expect(shop.read('vite.txt')).toBeUndefined()
  })

  await test.step('Remove is one step, loses nothing, and leaves the page', async () => {
    await paddock.shell(vite, 'echo more >> vite.txt; git stash')
    await button('Remove the task').click()
    await expect(main.getByRole('alert')).toContainText(/has not landed.*Nothing was removed/s)
    await showProject()
    await expect(row(vite)).toContainText('Pull request opened')
    await app.audit('tasks-landed')
    await paddock.shell(vite, 'git stash drop')
    for (const name of [coupons, dark, vite]) {
      await button('Remove', row(name)).click()
      await expect(row(name)).toBeHidden()
    }
    expect(shop.git('branch', '--format=%(refname:short)')).toBe(`main\npaddock/${vite}`)
    await page.reload()
    await showProject()
    await expect(main).toContainText('No tasks yet')
  })
})
