import { existsSync, mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, refusedRequest, test } from '../support/test'

const script = '<script>sessionStorage.ran = "yes"; console.error("the agent’s script ran")</script>'

test('Files shows, uploads and downloads, and runs nothing @remote', async ({
  app,
  paddock,
  openSandbox,
  expectedErrors,
}) => {
  expectedErrors.push(refusedRequest)
  const folder = paddock.folder('code/shelf')
  const secret = join(paddock.folder('private'), 'secret.txt')
  const put = (name: string, content: string | Buffer) => writeFileSync(join(folder, name), content)
  writeFileSync(secret, 'not for the sandbox')
  symlinkSync(secret, join(folder, 'way-out'))
  mkdirSync(join(folder, 'My App'))
  put('My App/项目é #1.txt', Buffer.from('\ufeffone\r\nzwei ü\r\n', 'utf16le'))
  symlinkSync('../empty', join(folder, 'My App/shortcut'))
  put('My App/back\\slash', '')
  put('russian.txt', Buffer.from([0xef, 0xf0, 0xe8, 0xe2, 0xe5, 0xf2]))
  put('page.html', `<h1>Hello</h1>${script}`)
  put(
    'logo.svg',
    `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60"><rect width="90" height="60" fill="teal"/>${script}</svg>`,
  )
  put('fake.png', `<html>${script}`)
  put('empty', '')
  put('big.log', 'a line of a long log\n'.repeat(40_000))
  put('disk.img', '')
  truncateSync(join(folder, 'disk.img'), 3 * 1024 ** 3)

  const sandbox = await openSandbox('shelf')
  const { page } = app
  await page.getByRole('tab', { name: 'Files' }).click()
  const entry = (name: string) => page.getByRole('list', { name: 'Entries' }).getByRole('button', { name })
  const viewer = page.getByRole('article', { name: 'File' })
  const text = viewer.getByRole('group', { name: 'Text' })
  const download = async (button: string) => {
    const started = page.waitForEvent('download')
    await page.getByRole('button', { name: button, exact: true }).click()
    const file = await started
    return { name: file.suggestedFilename(), content: readFileSync(await file.path()) }
  }

  await test.step('view', async () => {
    await expect(entry('way-out')).toBeDisabled()
    await entry('page.html').click()
    await expect(text).toContainText('<h1>Hello</h1><script>')
    expect(await download('Download')).toEqual({
      name: 'page.html',
      content: readFileSync(join(folder, 'page.html')),
    })
    await entry('logo.svg').click()
    await expect(viewer.getByRole('img')).toHaveJSProperty('naturalWidth', 90)
    await expect(viewer.getByRole('img')).toHaveAttribute('src', /^data:/)
    await app.audit('files-picture')
    await entry('fake.png').click()
    await expect(text).toContainText('<html><script>')
    await entry('russian.txt').click()
    await viewer.getByRole('combobox', { name: 'Encoding' }).selectOption('windows-1251')
    await expect(text).toContainText('привет')
    await entry('big.log').click()
    await expect(viewer).toContainText('only its first 512 KB')
    await entry('empty').click()
    await expect(viewer).toContainText('This file is empty.')
    await entry('disk.img').click()
    await expect(viewer).toContainText('This is a binary file.')
    await viewer.getByRole('button', { name: 'Download' }).click()
    await expect(page.getByRole('alert')).toContainText('A browser can download up to 2 GB.')
    await entry('My App').click()
    await entry('项目é #1.txt').click()
    await expect(text.locator('pre')).toHaveText(['1\n2', 'one\nzwei ü'])
    expect((await download('Download folder')).name).toBe('My App.zip')
    await expect(page.getByRole('alert')).toContainText(
      /leaves out 2 entries.*back.slash.*shortcut: it is a link/s,
    )
    await app.audit('files-left-out')
    await page.getByRole('button', { name: 'Dismiss' }).click()
    expect(await page.evaluate(() => sessionStorage.getItem('ran'))).toBeNull()
  })

  await test.step('upload', async () => {
    const inApp = (name: string) => join(folder, 'My App', name)
    const choosing = page.waitForEvent('filechooser')
    await page.getByRole('button', { name: 'Upload…' }).click()
    const buffer = Buffer.alloc(5_000_000, 'new ')
    await (
      await choosing
    ).setFiles(['a&b=c.txt', '项目é #1.txt'].map((name) => ({ name, mimeType: 'text/plain', buffer })))
    await expect(page.getByRole('alert')).toContainText('1 file exists already.')
    await expect(entry('a&b=c.txt')).toBeVisible()
    expect(readFileSync(inApp('a&b=c.txt')).equals(buffer)).toBe(true)
    expect(readFileSync(inApp('项目é #1.txt'), 'utf16le')).toContain('zwei')
    await app.audit('files-taken')
    await page.getByRole('button', { name: 'Replace' }).click()
    await expect(text).toContainText('new new new')

    // Through the browser's own input, as a page cannot make up a dropped folder.
    writeFileSync(join(paddock.folder('Desktop/pack/inner'), 'deep.txt'), 'dropped')
    const input = await page.context().newCDPSession(page)
    const data = { items: [], files: [paddock.folder('Desktop/pack')], dragOperationsMask: 1 }
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await input.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data })
    await expect(entry('pack')).toBeVisible()
    expect(readFileSync(inApp('pack/inner/deep.txt'), 'utf8')).toBe('dropped')

    // A file is in the way of one folder. The rest arrives, and so does that one later.
    for (const name of ['a', 'z']) writeFileSync(join(paddock.folder(`Desktop/more/${name}`), 'note'), name)
    await paddock.shell('shelf', 'mkdir "My App/more" && touch "My App/more/a"')
    const choosingFolder = page.waitForEvent('filechooser')
    await page.getByRole('button', { name: 'Upload folder…' }).click()
    await (await choosingFolder).setFiles(paddock.folder('Desktop/more'))
    await expect(page.getByRole('alert').filter({ hasText: 'not uploaded' })).toContainText('more/a/note')
    expect(await paddock.shell('shelf', 'cat "My App/more/z/note" && rm "My App/more/a"')).toBe('z')
    await app.audit('files-not-uploaded')
    await page.getByRole('button', { name: 'Try again' }).click()
    await expect.poll(() => existsSync(inApp('more/a/note'))).toBe(true)

    await page.reload()
    await expect(entry('pack')).toBeVisible()
  })

  await test.step('the rest of the sandbox', async () => {
    await page.getByRole('combobox', { name: 'Place' }).selectOption('/')
    await entry('etc').click()
    await page.getByRole('searchbox', { name: 'Filter by name' }).fill('os-rel')
    await entry('os-release').click()
    await expect(text).toContainText('Debian')
    await sandbox.press('Stop')
    await expect(sandbox.panel).toContainText('Start it to browse its files.')
  })
})
