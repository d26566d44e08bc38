import { expect, test } from 'vitest'
import { parseSection } from '../settings/address'
import { isListed, pointToControls } from './controls'

const scope = { names: ['api', 'web'], shown: 'web' }
const worded = (text: string, within = scope) =>
  pointToControls(text, within)
    .map((it) =>
      it.kind === 'link' ? `[${it.text}](${it.href})` : it.kind === 'code' ? `\`${it.text}\`` : it.text,
    )
    .join('')

test.each([
  [
    'Raise the cap with `paddock set api --disk SIZE`.',
    'Raise the cap under [api’s Settings › Resources](#/sandboxes/api/settings/resources).',
  ],
  [
    'Give it one with `paddock set NAME --setup COMMAND`.',
    'Give it one under [web’s Settings › Software](#/sandboxes/web/settings/software/setup).',
  ],
  ['Try again, or run `paddock doctor`.', 'Try again, or go to [Settings › Computer](#/settings/computer).'],
  ['No. `paddock start api` starts it again.', 'No. [The Start button](#/sandboxes/api) starts it again.'],
  [
    'Free space with `paddock disk api`, or raise the cap with `paddock set api --disk SIZE`.',
    'Free space under [api’s Settings › Resources](#/sandboxes/api/settings/resources), or raise the cap there.',
  ],
  ['List them with `paddock ls`.', 'List them in the sidebar.'],
  ['Run `paddock pair` there, or `git status`.', 'Run `paddock pair` there, or `git status`.'],
])('%s', (text, want) => expect(worded(text)).toBe(want))

test('a command stays where its control cannot be reached', () => {
  const text = 'Start it with `paddock start gone`.'
  expect(worded(text, { names: [], shown: '' })).toBe(text)
  expect(pointToControls(text).map(({ kind }) => kind)).toEqual(['text', 'code', 'text'])
})

test('every command that the service names has a control, or is known to have none', () => {
  const sources = import.meta.glob<string>(['../../../backend/**/*.go', '!**/*_test.go'], {
    query: '?raw',
    import: 'default',
    eager: true,
  })
  const named = Object.values(sources).flatMap((source) =>
    [...source.replace(/^\s*\/\/.*/gm, '').matchAll(/`paddock ([a-z-][^`\n]*)`/g)].map(
      (match) => match[1] ?? '',
    ),
  )
  expect(named.length).toBeGreaterThan(50)
  expect(named.filter((command) => !isListed(command))).toEqual([])
})

test('an address names its page, section and field', () => {
  expect(parseSection('#/on/box/sandboxes/settings/settings/software/setup')).toEqual({
    page: '#/on/box/sandboxes/settings/settings',
    section: 'software',
    field: 'setup',
  })
  expect(parseSection('#/sandboxes/settings').page).toBeUndefined()
})
