import { ChangesTab } from '../pages/changes'
import { ChatModel } from '../support/chat-model'
import { Project } from '../support/project'
import { expect, refusedRequest } from '../support/test'
import { test } from '../support/website'

const numbered = (count: number) => Array.from({ length: count }, (_, at) => `// line ${at + 1}\n`).join('')
const logo = (colour: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="60" height="40" onload="console.error('ran')">
<rect width="60" height="40" fill="${colour}"/></svg>\n`
const files = {
  'big.txt': numbered(50_000),
  'logo.svg': logo('red'),
  'src/cart.ts': `${numbered(10)}function total(cart) {\n  const sum = add(cart.lines)\n  return sum\n}\n`,
  'src/code.ts': numbered(5),
}

test('a task is reviewed whole and by turn, and its comments go to the agent as one prompt', async ({
  app,
  paddock,
  website,
  expectedErrors,
}) => {
  expectedErrors.push(refusedRequest)
  const { page } = app
  const model = new ChatModel()
  const url = `http://127.0.0.1:${(await website(model.answer)).port}/v1`
  const willRun = (command: string) => model.will({ calls: [['exec', { command }]] }, { words: ['Done.'] })
  const project = new Project(paddock, 'till', files)
  await paddock.run('task', 'till', project.folder, '--agent', 'shell', '--approval', 'allow-always')
  await app.open()
  await app.showSandbox('till')
  const changes = new ChangesTab(page)
  const title = changes.change.getByRole('heading')
  await changes.tab.click()

  await test.step('a note that cannot be sent stays', async () => {
    await expect(changes.panel).toContainText('No changes')
    await changes.note.fill('Nearly')
    await changes.press('Send to the agent')
    await expect(changes.panel.getByRole('alert')).toContainText('no agent')
    await expect(changes.note).toHaveValue('Nearly')
    await changes.note.fill('Nearly there.')
  })

  willRun(String.raw`sed -i 's/  return sum/  const off = discount(cart)\n& - off/' src/cart.ts
    git mv src/code.ts src/coupon.ts && git commit -qam Coupons`)
  await paddock.run(
    'chat',
    'till',
    '--provider',
    'openai',
    '--base-url',
    url,
    '--model',
    'small',
    '-p',
    'Add coupons',
  )
  willRun('sed -i s/red/green/ logo.svg')
  await paddock.run('chat', 'till', '--continue', '-p', 'Make the logo green')

  await test.step('the whole task, and each turn alone', async () => {
    await expect(changes.files).toHaveText([/logo.svg/, /src\/cart.ts\s*\+2 −1/, /src\/coupon.ts\s*moved/])
    for (const view of ['History', 'To apply', 'Whole task']) {
      await changes.choose(view)
      await changes.file('logo.svg').click()
      for (const name of ['Before', 'After'])
        await expect(changes.change.getByRole('img', { name })).toHaveJSProperty('naturalWidth', 60)
    }
    await app.audit('review-image')
    await changes.choose('Turn 2')
    await expect(changes.panel).toContainText('Make the logo green')
    await expect(changes.files).toHaveText([/logo.svg/])
    await changes.choose('Turn 1')
    await expect(changes.files).toHaveText([/cart.ts/, /coupon.ts/])
    await page.keyboard.press('j')
    await expect(changes.change).toContainText('Moved from src/code.ts')
    await changes.list.getByRole('treeitem', { name: 'src', exact: true }).click()
    await expect(changes.files).toHaveCount(0)
    await changes.choose('Whole task')
    await changes.file('cart.ts').click()
    await page.keyboard.press('v')
    await expect(changes.diff.getByRole('row', { name: /− return sum.*\+ return sum - off/ })).toBeVisible()
    await expect(changes.diff.locator('.changed')).toHaveText(['- off'])
    await page.keyboard.press('?')
    await expect(changes.dialog).toContainText('Comment on the selected lines')
    await changes.confirm('Close')
  })

  await test.step('comments are made, edited and deleted, and outlast a reload', async () => {
    await changes.line('line 14').click()
    await page.keyboard.type('Stop at zero')
    await page.keyboard.press('Control+Enter')
    await changes.comment('line 14').getByRole('button', { name: 'Edit' }).click()
    await changes.editor.fill('Stop at zero, and test it.')
    await changes.press('Save')
    await app.audit('review')
    await page.setViewportSize({ width: 1400, height: 850 })
    await app.audit('review-large')
    await page.setViewportSize({ width: 900, height: 600 })
    await page.keyboard.press('v')
    for (const key of ['p', 'Shift+ArrowDown', 'Shift+ArrowDown', 'c']) await page.keyboard.press(key)
    await expect(changes.comment('lines 13–14').getByRole('textbox')).toBeFocused()
    await changes.press('Cancel')
    await changes.line('removed line 13').click()
    await page.keyboard.type('Never mind')
    await page.keyboard.press('Escape')
    await changes.comment('removed line 13').getByRole('button', { name: 'Delete' }).click()
    await changes.press('Show 9 unchanged lines')
    await changes.line('line 2').dragTo(changes.line('line 4'))
    await page.keyboard.type('Half typed')
    await page.reload()
    await changes.file('cart.ts').click()
    await expect(changes.comment('lines 2–4').getByRole('textbox')).toHaveValue('Half typed')
    await changes.press('2 comments')
    await expect(changes.dialog).toContainText('+  return sum - off')
    await app.audit('review-comments')
    await changes.confirm('Close')
  })

  await test.step('they reach the same conversation, and a file that changes is no longer seen', async () => {
    await page.keyboard.press('s')
    await expect(title).toHaveText('src/coupon.ts')
    await page.keyboard.press('s')
    await expect(changes.files).toHaveText([/logo.svg/, /seen/, /seen/])
    willRun(`sed -i 's/sum - off/Math.max(0, &)/' src/cart.ts`)
    await changes.press('Send to the agent')
    await expect(changes.panel).toContainText('Sent 2 comments')
    await expect(changes.note).toBeEmpty()
    await expect(changes.files).toHaveText([/logo.svg/, /cart.ts\s*\+2 −1/, /seen/])
    const { messages } = JSON.parse(model.requests[4] ?? '') as { messages: { content: string }[] }
    expect(JSON.stringify(messages)).toContain('Add coupons')
    expect(messages.at(-1)?.content).toMatch(
      /^Nearly there.*src\/cart.ts, lines 2–4:.*Half typed\n\nsrc\/cart.ts, line 14:\n> \+ {2}return sum - off\nStop at zero, and test it.$/s,
    )
    await paddock.run('wait', 'till')
  })

  await test.step('a file is undone in the copy, for a turn or for the whole task', async () => {
    await changes.panel.getByRole('combobox', { name: 'Turn' }).selectOption({ index: 1 })
    await expect(changes.diff).toContainText('Math.max')
    await changes.press('Undo this file')
    await expect(changes.dialog).toContainText('This changes the sandbox’s copy of ~/code/till.')
    await changes.confirm('Undo')
    await changes.choose('Whole task')
    await changes.file('coupon.ts').click()
    await changes.press('Undo this file')
    await expect(changes.dialog).toContainText('This changes the sandbox’s copy of ~/code/till.')
    await changes.confirm('Undo')
    await expect(changes.files).toHaveText([/logo.svg/, /cart.ts/])
    expect(await paddock.shell('till', 'ls src; grep return src/cart.ts')).toBe(
      'cart.ts\ncode.ts\n  return sum - off\n',
    )
  })

  await test.step('5,000 files, and a diff of 100,000 lines, take few rows', async () => {
    await paddock.shell('till', 'sed -i s/line/row/ big.txt && mkdir z && cd z && seq -w 4997 | xargs touch')
    await expect(changes.panel).toContainText('5,000 changes')
    await changes.file('big.txt').click()
    await changes.line('removed line 1').waitFor()
    await changes.diff.evaluate((diff) => diff.scrollTo(0, diff.scrollHeight))
    await changes.line('line 50000').click()
    await page.keyboard.type('The end')
    await expect(changes.comment('line 50000').getByRole('textbox')).toHaveValue('The end')
    expect(await changes.diff.locator('tr').count()).toBeLessThan(600)
    expect(await changes.files.count()).toBeLessThan(40)
    await changes.list.press('End')
    await expect(title).toHaveText('z/4997')
    await expect(changes.change).toContainText('The file is empty.')
  })
})
