import { execFileSync } from 'node:child_process'
import { existsSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { SandboxPage } from '../pages/sandbox'
import { expect, refusedRequest, test } from '../support/test'

test('the form shows what a folder brings with it, and lets in the keys that are picked', async ({
  app,
  paddock,
}) => {
  const main = paddock.folder('code/trunk')
  const worktree = join(paddock.userHome, 'code/branch')
  const script = 'git init -q; git -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m one'
  execFileSync('sh', ['-ec', `${script}; git worktree add -q ../branch`], { cwd: main, env: paddock.env })
  writeFileSync(join(worktree, 'package.json'), '{}')
  for (const name of ['.env', '.env.local', '.env.example'])
    writeFileSync(join(worktree, name), 'KEY=made-up\n')
  symlinkSync(worktree, join(paddock.userHome, 'code/shortcut'))
  await app.open()
  const form = await app.newSandbox()

  await form.addFolder('~')
  await expect(form.root).toContainText('it would expose your whole home folder')
  await form.removeFolder('~')

  // A folder that is only typed is shown before anything starts.
  await form.root.getByRole('combobox', { name: 'Folder path' }).fill('~/code/shortcut')
  await form.start.click()
  await expect(form.root).toContainText('Shared by its real path, ~/code/branch.')
  await expect(form.root).toContainText('~/code/trunk/.git is shared too')
  await expect(form.root).toContainText('empty at first: node_modules')
  const keys = app.page.getByRole('group', { name: 'Files with keys' })
  await expect(keys.locator('code')).toHaveText(['.env', '.env.local'])
  await keys.getByRole('button', { name: 'Let .env.local in' }).click()
  await expect(form.root).toContainText('The agent can read the keys in .env.local')
  await app.audit('folder-facts')
  await form.option('Agent', 'Shell').check()
  await form.option('Network', 'Off').check()
  await form.start.click()

  await expect(new SandboxPage(app.page, 'shortcut').state).toHaveText('Running')
  expect(await paddock.sandboxes()).toMatchObject([
    {
      net: 'none',
      show: [join(worktree, '.env.local')],
      folders: [{ path: worktree }, { path: join(main, '.git') }],
    },
  ])
  const readable = () => paddock.shell('shortcut', 'grep -l made-up .env* | xargs')
  expect(await readable()).toBe('.env.example .env.local\n')
  await expect(keys.locator('code')).toHaveText(['.env'])
  await app.audit('keys-kept-out')
  await keys.getByRole('button', { name: 'Let .env in' }).click()
  await expect(keys).toBeHidden()
  expect(await readable()).toBe('.env .env.example .env.local\n')

  await new SandboxPage(app.page, 'shortcut').show('Settings')
  await app.page.getByRole('button', { name: 'Keep .env.local out' }).click()
  await expect(keys.first()).toContainText('.env.local')
  await app.audit('keys-settings')
  expect(await readable()).toBe('.env .env.example\n')
})

test('folders and hidden files are changed in Settings', async ({
  app,
  paddock,
  openSandbox,
  expectedErrors,
}) => {
  expectedErrors.push(refusedRequest)
  const store = paddock.folder('code/store')
  const docs = paddock.folder('notes/My Docs')
  writeFileSync(join(store, 'package.json'), '{}')
  writeFileSync(join(store, '.env'), 'KEY=made-up')
  const sandbox = await openSandbox('store')
  await paddock.shell('store', 'echo kept | sudo tee /opt/package')
  await sandbox.show('Settings')
  const section = (name: string) => sandbox.panel.getByRole('region', { name, exact: true })
  const [folders, hidden] = [section('Folders'), section('Hidden files')]
  const dialog = app.page.getByRole('dialog')
  await expect(section('Dependency folders')).toContainText('Private now: node_modules')

  await hidden.getByRole('textbox', { name: 'Files to hide' }).fill('[a')
  await hidden.getByRole('button', { name: 'Hide', exact: true }).click()
  await expect(hidden.getByRole('alert')).toContainText('is not a glob')
  await hidden.getByRole('textbox', { name: 'Files to hide' }).fill('.env')
  await hidden.getByRole('button', { name: 'Hide', exact: true }).click()
  await expect(hidden).toContainText('Masked now: .env')
  expect(await paddock.shell('store', 'cat .env')).toBe('')

  const access = folders.getByRole('radiogroup', { name: 'Access to ~/code/store' })
  await access.getByRole('radio', { name: 'Read-only' }).click()
  await dialog.getByRole('button', { name: 'Cancel' }).click()
  await expect(access.getByRole('radio', { name: 'Live' })).toBeChecked()

  if (paddock.remote) await folders.getByRole('checkbox', { name: 'The folder is on' }).check()
  await folders.getByRole('combobox', { name: 'Folder path' }).fill('~/notes/My Docs')
  await folders.getByRole('button', { name: 'Add folder' }).click()
  await app.audit('folders')
  await folders.getByRole('button', { name: 'Share with store' }).click()
  await expect(folders.getByRole('group', { name: 'Folders to add' })).toBeHidden()
  expect(await paddock.shell('store', `touch '${docs}/made' && cat /opt/package .env`)).toBe('kept\n')
  expect(existsSync(join(docs, 'made'))).toBe(true)

  await folders.getByRole('combobox', { name: 'Working directory' }).selectOption('~/notes/My Docs')
  await expect(dialog).toContainText('the programs that run in it end')
  await app.audit('restart-warning')
  await dialog.getByRole('button', { name: 'Go on' }).click()
  await expect(folders).toContainText('now start in ~/notes/My Docs')
  expect(await paddock.shell('store', 'pwd')).toBe(`${docs}\n`)
  await app.audit('working-directory')

  await folders.getByRole('button', { name: 'Remove ~/notes/My Docs' }).click()
  await expect(dialog).toContainText(`Its working directory moves to ${store}.`)
  await dialog.getByRole('button', { name: 'Go on' }).click()
  await expect(folders).toContainText('now start in ~/code/store')
  await expect(folders).not.toContainText('My Docs')
  await expect(sandbox.state).toHaveText('Running')
  await expect(paddock.shell('store', `ls '${docs}'`)).rejects.toThrow('No such file')

  renameSync(store, `${store}-2`)
  const notice = app.page.getByRole('alert').filter({ hasText: 'has moved to ~/code/store-2' })
  await notice.getByRole('button', { name: 'Give new path' }).click()
  await expect(dialog.getByRole('textbox', { name: 'New path' })).toHaveValue(`${store}-2`)
  await expect(sandbox.state).toHaveText('Stopped')
  await app.audit('moved-folder')
  await dialog.getByRole('button', { name: 'Use this path' }).click()
  await expect(notice).toBeHidden()
  await folders.getByRole('button', { name: 'New path for ~/code/store-2' }).click()
  await dialog.getByRole('textbox', { name: 'New path' }).fill('~/code/missing')
  await dialog.getByRole('button', { name: 'Use this path' }).click()
  await expect(dialog).toContainText('does not exist')
})

test('work that is not applied is discarded only when that is chosen', async ({
  app,
  paddock,
  expectedErrors,
}) => {
  expectedErrors.push(refusedRequest)
  const [draft, second] = [paddock.folder('code/draft'), paddock.folder('code/second')]
  await paddock.run('create', 'draft', `${draft}:copy`, `${second}:copy`)
  await paddock.shell('draft', `echo new > chapter.txt; echo new > ${second}/appendix.txt`)
  await app.open()
  const sandbox = await app.showSandbox('draft')
  await sandbox.show('Settings')
  const dialog = app.page.getByRole('dialog')

  await sandbox.panel.getByRole('button', { name: 'Remove ~/code/second' }).click()
  await expect(dialog).toContainText('appendix.txt (added)')
  await dialog.getByRole('button', { name: 'Discard it' }).click()
  await dialog.getByRole('button', { name: 'Go on' }).click()
  await expect
    .poll(() => paddock.sandboxes())
    .toMatchObject([{ state: 'running', folders: [{ path: draft }] }])

  await sandbox.remove()
  await expect(dialog.getByRole('alert')).toContainText('not applied: chapter.txt (added)')
  await app.audit('unapplied')
  await dialog.getByRole('checkbox', { name: 'Discard the work' }).check()
  await dialog.getByRole('button', { name: 'Remove' }).click()
  await expect(app.entry('draft')).toBeHidden()
  expect(existsSync(join(draft, 'chapter.txt'))).toBe(false)
})
