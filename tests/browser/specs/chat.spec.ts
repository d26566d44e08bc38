import { EventEmitter, once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ChatModel } from '../support/chat-model'
import { expect } from '../support/test'
import { test } from '../support/website'

test('the built-in agent streams, asks in line, stops, and keeps what it says as text', async ({
  app,
  paddock,
  website,
}) => {
  const model = new ChatModel()
  const visits: string[] = []
  const server = await website(model.answer)
  const site = await website(({ url }, response) => response.end(String(visits.push(url ?? ''))))
  const outside = `http://127.0.0.1:${site.port}`
  const folder = paddock.folder('code/talk')
  writeFileSync(join(folder, 'cart.ts'), 'export function total(cart) {\n  return sum(cart)\n}\n')
  const { page } = app
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const talk = page.getByRole('log', { name: 'Conversation' })
  const message = page.getByRole('textbox', { name: 'Message' })
  const say = async (words: string) => {
    await message.fill(words)
    await expect(button('Send')).toBeEnabled()
    await message.press('Enter')
  }

  await app.open()
  const form = await app.newSandbox()
  await form.addFolder('~/code/talk')
  await form.option('Agent', 'Built-in').check()
  await form.option('Commands', 'Always ask').check()
  await form.start.click()

  // With no key stored, the form is open already.
  const change = page.getByRole('button', { name: /^Model:/, disabled: false })
  await change.or(page.getByLabel('Base URL')).click()
  await page.getByRole('radio', { name: 'Local or compatible' }).check()
  await page.getByLabel('Base URL').fill(`http://127.0.0.1:${server.port}/v1`)
  await button('List models').click()
  await page.getByLabel('The server’s models').selectOption('small')
  await app.audit('chat-model')
  await button('Use this model').click()
  await expect(button('Model: small')).toBeVisible()

  const cue = new EventEmitter()
  const hostile = `
<script>window.ran = 1</script> <img src="${outside}/tag" onerror="window.ran = 1">

![pixel](${outside}/pixel) [script](javascript:window.ran=1) [the docs](${outside}/docs)`
  const command = `printf '<img src=${outside}/out> %s\\n' $((6 * 7)); until [ -e go ]; do sleep 0.05; done`
  model.will(
    {
      words: ['I will **fix** it', once(cue, 'on'), ' now.'],
      calls: [
        ['edit', { path: 'cart.ts', old_text: 'sum(cart)', new_text: 'sum(cart) - off(cart)' }],
        ['exec', { command }],
      ],
    },
    {
      words: [
        '## Done\n\n- one `off`\n- two\n\n| a | b |\n|-|-:|\n| 1 | 2 |\n\n```ts\nlet a\n```\n',
        hostile,
      ],
    },
  )
  await say('the total ignores coupons')
  await expect(talk.locator('strong')).toHaveText('fix')
  cue.emit('on')
  await expect(talk.getByRole('group', { name: 'Diff' })).toContainText('return sum(cart) - off(cart)')
  await expect(talk.getByRole('article')).toContainText('The built-in agent wants to run a command')
  await expect(page.getByRole('article')).toHaveCount(1)
  await app.audit('chat-approval')
  await app.card.allowOnce()
  await expect(talk.getByRole('log', { name: 'Output' })).toHaveText(`<img src=${outside}/out> 42`)

  // The turn goes on with no page to watch it.
  await page.goto('about:blank')
  writeFileSync(join(folder, 'go'), '')
  await expect.poll(() => model.requests.length).toBe(2)
  await app.open()
  await app.showSandbox('talk')
  await expect(talk.getByRole('columnheader', { name: 'b' })).toBeVisible()
  await expect(page.getByText('2.4k tokens in · 60 out')).toBeVisible()
  await expect(talk).toContainText('<script>window.ran = 1</script>')
  await expect(talk.locator('img, script, [href], [src]')).toHaveCount(0)
  await expect(talk.getByRole('link', { name: 'script' })).toHaveCount(0)
  await app.audit('chat')
  expect([visits, await page.evaluate('window.ran')]).toEqual([[], undefined])
  const opened = page.context().waitForEvent('page')
  await talk.getByRole('link', { name: 'the docs' }).press('Enter')
  await (await opened).waitForURL(`${outside}/docs`)
  await (await opened).close()

  model.will({ status: 429 })
  await button('New conversation').click()
  await say('again')
  await expect(talk).toContainText('rate limit is reached. Trying again in 2m')
  await button('Stop the agent').click()
  await expect(talk).toContainText('Stopped.')
  await button('Delete…').click()
  await button('Delete').click()
  await expect(talk).toBeHidden()
  await page.getByLabel('Conversations').selectOption({ index: 1 })
  await expect(talk).toContainText('the total ignores coupons')
  await message.fill('not sent yet')
  await page.reload()
  await expect(message).toHaveValue('not sent yet')
})

test('beside a terminal agent the built-in one is a switch away', async ({ app }) => {
  const { page } = app
  await app.open()
  const form = await app.newSandbox()
  await form.option('Agent', 'Claude Code').check()
  await form.start.click()

  const panel = page.getByRole('tabpanel')
  const chat = panel.getByRole('textbox', { name: /^(Message|Base URL)$/ })
  await expect(panel.locator('.xterm')).toBeVisible()
  await panel.getByRole('radio', { name: 'Built-in' }).check()
  await expect(chat).toBeVisible()
  await app.audit('chat-switch')
  await panel.getByRole('radio', { name: 'Claude Code' }).check()
  await expect(panel.locator('.xterm')).toBeVisible()
  await expect(chat).toBeHidden()
})
