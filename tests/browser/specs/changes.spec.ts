import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ChangesTab } from '../pages/changes'
import { Paddock } from '../support/paddock'
import { Project } from '../support/project'
import { expect, refusedRequest, test } from '../support/test'

const cart = 'export function total(cart: Cart): number {\n  return sum(cart.items)\n}\n'
const files = {
  '.gitignore': 'dist/\n__pycache__/\n',
  '__pycache__/cart.pyc': 'cached',
  'dist/app.js': 'built',
  'docs/old.md': '# Old\n',
  'package.json': '{}\n',
  'src/cart.ts': cart,
}

test('Changes shows what the sandbox did, and undoes it', async ({
  app,
  paddock,
  openSandbox,
  expectedErrors,
}) => {
  // An open diff can be asked for again just as its file is undone.
  expectedErrors.push(refusedRequest)
  const project = new Project(paddock, 'market', files)
  const sandbox = await openSandbox('market')
  const changes = new ChangesTab(app.page)
  await changes.tab.click()
  await expect(changes.panel).toContainText('No changes')

  await test.step('the files, and a diff whose text stays text', async () => {
    await paddock.shell(
      'market',
      String.raw`sed -i 's/return sum(cart.items)/const off = discount(cart.coupon)\n  return sum(cart.items) - off/' src/cart.ts
      printf '<img src=x onerror=console.error(1)>\342\200\256\n' > src/page.html
      echo '{"scripts": {"prepare": "make"}}' > package.json
      echo rebuilt > dist/app.js
      rm docs/old.md && git commit -qam Coupons`,
    )
    await expect(changes.files).toHaveText([
      /docs\/old.md\s*deleted/,
      /package.json\s*can run code/,
      /src\/cart.ts\s*\+2 −1/,
      /src\/page.html\s*new/,
      /\.git\s*branch \w+ moved/,
    ])
    const unfold = changes.panel.getByRole('checkbox', { name: 'Show 1 that git ignores' })
    await unfold.check()
    await expect(changes.file('dist/app.js')).toBeVisible()
    await unfold.uncheck()
    await changes.file('package.json').click()
    await expect(changes.change).toContainText('A package manager runs commands')
    await changes.file('page.html').click()
    await expect(changes.diff).toContainText('<img src=x onerror=console.error(1)>U+202E')
    await changes.list.press('ArrowUp')
    await expect(changes.diff.getByRole('row')).toHaveText([
      /export/,
      /−\s+return/,
      /\+\s+const/,
      /\+\s+return/,
      /}/,
    ])
    await expect(changes.diff.getByText('const', { exact: true })).toHaveAttribute('data-scope', 'keyword')
    await app.audit('changes')
  })

  await test.step('one file is undone, and the undo is taken back', async () => {
    await changes.press('Undo this file')
    await expect(changes.dialog.getByRole('option')).toHaveText([/src\/cart.ts\s*revert/])
    await changes.confirm('Undo')
    await expect(changes.outcome).toContainText('Reverted 1 file.')
    await expect(changes.file('cart.ts')).toBeHidden()
    expect([project.read('src/cart.ts'), project.read('docs/old.md')]).toEqual([cart, undefined])
    await app.page.reload()
    await changes.press('Take it back')
    await expect(changes.outcome).toContainText('The undo is taken back.')
    await expect(changes.outcome).toBeFocused()
    expect(project.read('src/cart.ts')).toContain('discount')
  })

  await test.step('the person decides each conflict, and .git stays', async () => {
    project.write('src/cart.ts', 'mine')
    project.write('package.json', 'mine too')
    project.write('notes.txt', 'new')
    await expect(changes.file('notes.txt')).toContainText(/yours\s*new/)
    await expect(changes.file('cart.ts')).toContainText('yours too')
    const name = changes.file('package.json').locator('.name')
    await expect(changes.file('package.json')).toContainText(/yours too\s*can run code/)
    expect(await name.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0)
    await changes.press('Undo all')
    await expect(changes.dialog).toContainText(/This changes (your own|the) folder \S+code\/market/)
    await expect(changes.dialog).toContainText('2 conflicts')
    await expect(changes.listed('.git')).toContainText(/branch \w+ moved/)
    await expect(changes.listed('dist/app.js')).toBeHidden()
    await expect(changes.listed('.git')).not.toBeChecked()
    await changes.listed('package.json').click()
    await expect(changes.dialog).toContainText('This will bring back 1 file, revert 2 files, delete 1 file.')
    await app.audit('undo')
    await changes.confirm('Undo')
    await expect(changes.outcome).toContainText('Not all is undone: kept 2 as they are.')
    expect(
      ['src/cart.ts', 'package.json', 'notes.txt', 'docs/old.md', 'src/page.html'].map((path) =>
        project.read(path),
      ),
    ).toEqual(['mine', '{}\n', 'new', '# Old\n', undefined])
    expect(project.git('log', '--format=%s')).toBe('Coupons\nStart')
  })

  await test.step('taking an undo back spares what was edited since', async () => {
    project.write('package.json', 'newer')
    await changes.press('Take it back')
    await expect(changes.outcome).toContainText(/taken back.*kept 1 as it is/)
    expect([project.read('package.json'), project.read('docs/old.md')]).toEqual(['newer', undefined])
  })

  await test.step('.git is restored when it is chosen', async () => {
    await changes.press('Undo all')
    await changes.listed('.git').click()
    await expect(changes.dialog).toContainText('revert 1 file and .git')
    await changes.confirm('Undo')
    expect(project.git('log', '--format=%s')).toBe('Start')
  })

  await test.step('any one version that the person saved comes back', async () => {
    for (const version of ['draft', 'better draft', 'new']) {
      project.write('notes.txt', version)
      await paddock.shell('market', 'true')
    }
    await changes.file('notes.txt').click()
    await app.audit('yours')
    await changes.press('Versions…')
    await expect(changes.listed('Your saves').first()).toContainText('yours')
    await app.audit('versions')
    await changes.dialog.getByRole('option').nth(1).click()
    await changes.confirm('Put back')
    expect(project.read('notes.txt')).toBe('better draft')
    await expect(changes.diff).toContainText('better draft')
    await expect(changes.change).toContainText('Your save.')
  })

  await test.step('what is left out is listed, beside the space', async () => {
    await changes.press(/2 paths left out/)
    await expect(changes.listed('__pycache__')).toContainText('cache')
    await changes.dialog.getByRole('spinbutton', { name: 'Budget' }).fill('3')
    await changes.dialog.getByRole('button', { name: 'Save' }).click()
    await expect(changes.dialog.getByRole('meter')).toHaveAttribute('aria-valuetext', /of 3 GB/)
    await app.audit('protection')
    await changes.confirm('Close')
  })

  await test.step('after rm -rf and git init, one click brings the project back, though the sandbox has stopped', async () => {
    await changes.press(/^Since/)
    await changes.dialog.getByRole('textbox').fill('all good')
    await changes.press('Take a checkpoint')
    await expect(changes.listed('all good')).toBeVisible()
    await expect(changes.listed('Your saves').first()).toContainText('the last of')
    await app.audit('timeline')
    await app.page.keyboard.press('Escape')
    const status = project.git('status', '--short')
    await paddock.shell(
      'market',
      `rm -rf .git .gitignore __pycache__ dist docs notes.txt package.json src
      echo anew > package.json && git init -q && git add . && git -c user.name=A -c user.email=a@example.com commit -qm Anew`,
    )
    await sandbox.press('Stop')
    await expect(sandbox.state).toHaveText('Stopped')
    await expect(changes.rescue).toContainText('Deleted: 5 files and the git history')
    await expect(changes.rescue).toContainText('1 other path had no protection')
    await expect(changes.outcome).toBeHidden()
    await app.audit('rescue')
    await changes.press('Bring it all back')
    await expect(changes.outcome).toContainText('Brought back 5 files, reverted 1 file and .git.')
    await expect(changes.rescue).toBeHidden()
    expect([project.read('src/cart.ts'), project.git('status', '--short')]).toEqual(['mine', status])
    expect(project.git('log', '--format=%s')).toBe('Start')
  })

  await test.step('a new sandbox puts the folder back as an earlier one found it', async () => {
    await paddock.run('rm', '--force', 'market')
    await paddock.run('create', 'later', project.folder)
    await app.showSandbox('later')
    await changes.tab.click()
    await changes.press(/^Since/)
    await expect(changes.listed('all good')).toContainText('sandbox market')
    await app.page.keyboard.press('End')
    await app.page.keyboard.press('Enter')
    await changes.press('Put back…')
    await expect(changes.listed('notes.txt')).toContainText('delete')
    await changes.confirm('Put back')
    expect(project.git('status', '--short')).toBe('')
  })

  await test.step('10,000 changed files take few rows', async () => {
    const rows = () => app.page.locator('[role=option], [role=treeitem]').count()
    await changes.press('Last turn')
    await paddock.shell('later', 'mkdir many && cd many && seq -w 10000 | xargs touch')
    await expect(changes.panel).toContainText('10,000 changes')
    await changes.list.press('End')
    await expect(changes.file('many/10000')).toBeInViewport()
    await expect(changes.change.getByRole('heading')).toHaveText('many/10000')
    expect(await rows()).toBeLessThan(40)
    await changes.filter.fill('/0777')
    await expect(changes.files).toHaveCount(10)
    await changes.press('Undo the 10 shown')
    await changes.confirm('Undo')
    await changes.filter.clear()
    await changes.press('Undo all')
    await expect(changes.dialog).toContainText('This will delete 9,990 files.')
    expect(await rows()).toBeLessThan(60)
    await changes.confirm('Undo')
    await expect(changes.panel).toContainText('No changes')
    expect(readdirSync(project.folder)).not.toContain('many')
  })

  await test.step('a checkpoint that failed shows until one succeeds', async () => {
    // A file in place of the store stops every write, whoever runs the tests.
    const store = join(new Paddock().env.PADDOCK_HOME ?? '', 'data', 'checkpoints')
    const failure = changes.panel.getByRole('alert').filter({ hasText: 'newer work is not protected' })
    renameSync(store, `${store}-away`)
    writeFileSync(store, '')
    try {
      await expect(paddock.run('checkpoint', 'later')).rejects.toThrow('not a directory')
      await expect(failure).toContainText('not a directory')
      await app.audit('checkpoint-failed')
    } finally {
      rmSync(store)
      renameSync(`${store}-away`, store)
    }
    await failure.getByRole('button', { name: 'Try again' }).click()
    await expect(failure).toBeHidden()
  })
})
