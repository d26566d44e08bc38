import { ChangesTab } from '../pages/changes'
import { Project } from '../support/project'
import { expect, test } from '../support/test'

test('a copy’s work is applied as it was reviewed @remote', async ({ app, paddock }) => {
  const project = new Project(paddock, 'diary', { 'both.txt': 'old\n', 'post.md': 'draft\n' })
  await paddock.run('create', 'diary', `${project.folder}:copy`)
  await paddock.shell(
    'diary',
    'echo final > post.md && git commit -qam Finish && echo theirs > both.txt && echo no > extra.txt',
  )
  project.write('both.txt', 'mine\n')
  await app.open()
  await app.showSandbox('diary')
  const changes = new ChangesTab(app.page)
  await changes.tab.click()
  await expect(changes.files).toHaveText([/both.txt\s*both changed/, /extra.txt\s*new/, /post.md/])

  await changes.list.press('Space')
  await changes.list.press('End')
  await changes.list.press('Space')
  await expect(changes.diff).toContainText('final')
  await expect(changes.panel.getByRole('button', { name: 'Apply 2 changes' })).toBeEnabled()
  await app.audit('copy')

  await test.step('a file that changes after its review loses its tick', async () => {
    await paddock.shell('diary', 'echo slipped in >> post.md')
    await expect(changes.change).toContainText('It has changed again')
    await expect(changes.file('post.md')).not.toBeChecked()
    await expect(changes.change.getByRole('button', { name: 'Apply this file' })).toBeDisabled()
    await changes.press('Show the new version')
    await expect(changes.diff).toContainText('slipped in')
    await changes.list.press('Space')
  })

  await changes.press('Apply 2 changes')
  await expect(changes.outcome).toContainText('Applied 1 change. Kept both versions of 1 file.')
  await changes.press('Details')
  const [, beside = ''] = /The agent’s is (\S+)/.exec(await changes.listed('both kept').innerText()) ?? []
  await changes.confirm('Close')
  expect(['post.md', 'both.txt', beside, 'extra.txt'].map((path) => project.read(path))).toEqual([
    'final\nslipped in\n',
    'mine\n',
    'theirs\n',
    undefined,
  ])

  await test.step('the apply is taken back, and the files are pending again', async () => {
    await changes.press('Take it back…')
    await expect(changes.dialog).toContainText('This changes your own folder ~/code/diary.')
    await changes.confirm('Undo')
    await expect(changes.outcome).toContainText('The apply is taken back.')
    await expect(changes.files).toHaveCount(3)
    expect(['post.md', 'both.txt', beside].map((path) => project.read(path))).toEqual([
      'draft\n',
      'mine\n',
      undefined,
    ])
  })

  await test.step('a checkpoint of the real folder says that it is one', async () => {
    project.write('later.txt', 'mine\n')
    await changes.choose('History')
    await changes.press('Put back…')
    await expect(changes.dialog).toContainText('This changes the sandbox’s copy of ~/code/diary')
    await changes.dialog.press('Escape')
    await changes.press(/^Since/)
    await changes.listed('before an apply').click()
    await expect(changes.panel).toContainText('This checkpoint is of your own folder')
    await changes.press('Put back…')
    await expect(changes.dialog).toContainText('This changes your own folder ~/code/diary.')
    await app.audit('put-back-original')
    await changes.confirm('Put back')
    expect(project.read('later.txt')).toBeUndefined()
    await changes.choose('To apply')
  })

  await changes.press('Apply as a branch')
  const branch = await changes.outcome.locator('code').innerText()
  expect(project.git('log', '--format=%s', branch.trim())).toBe('Finish\nStart')
  expect(project.git('log', '--format=%s')).toBe('Start')

  await test.step('a stash and a tag are applied together, and a build is given up', async () => {
    await paddock.shell(
      'diary',
      'git stash -q && git tag v1.0 && echo dist >> .gitignore && mkdir dist && echo built > dist/app.js',
    )
    await expect(changes.panel.getByRole('button', { name: 'Give up what git ignores…' })).toBeVisible()
    await app.audit('copy-git-work')
    await changes.press('Apply them all')
    await expect(changes.outcome).toContainText('Made the tag')
    expect(project.git('show', 'paddock/diary/stash:both.txt')).toBe('theirs')
    await changes.press('Give up what git ignores…')
    await changes.confirm('Give up')
    await expect(changes.outcome).toContainText('Gave up 1 change.')
    expect(project.read('dist/app.js')).toBeUndefined()
  })

  await test.step('with everything ticked, what is committed comes in the branch alone', async () => {
    await paddock.shell('diary', 'echo again > post.md && git commit -qm Again post.md')
    await expect(changes.panel.getByRole('button', { name: 'Apply as a branch' })).toBeVisible()
    await changes.panel.getByRole('checkbox', { name: /^Tick all/ }).check()
    await changes.press('Apply with the commits')
    await expect(changes.outcome).toContainText('Left 1 change to a merge of the agent’s branch.')
    expect(['post.md', 'extra.txt'].map((path) => project.read(path))).toEqual(['draft\n', 'no\n'])
    project.git('merge', '--quiet', branch.trim())
    expect(project.read('post.md')).toBe('again\n')
  })
})
