import { expect, test } from 'vitest'
import { reveal, tail, type TextKind } from './visible'

const shown = (text: string, kind?: TextKind) =>
  reveal(text, kind)
    .map((piece) => (piece.sign ? `[${piece.text}]` : piece.text))
    .join('')

test.each([
  ['git commit -m "größe  日本 🙂"', 'git commit -m "größe  日本 🙂"'],
  ['ls\rrm x', 'ls[CR]rm x'],
  ['\x1b[2Kls', '[ESC][2Kls'],
  ['a\u202eb\u2066c', 'a[U+202E]b[U+2066]c'],
  ['r\u200b\u200b\u200bm', 'r[U+200B×3]m'],
  ['a\u00a0b\u3164c\u2800d\ufe0f', 'a[U+00A0]b[U+3164]c[U+2800]d[U+FE0F]'],
  ['a\u{e0041}\u{e0041}\ud800', 'a[U+E0041×2][U+D800]'],
  ['a\n\tb', 'a[↵]\n[TAB]b'],
  [`ls${' '.repeat(500)}; rm x`, 'ls[space×500]; rm x'],
  [`ls${' \t'.repeat(50)}x`, 'ls[blank×100]x'],
  [`ls${'\n '.repeat(90)}rm x`, 'ls[↵×90]\nrm x'],
])('reveals %j', (text, want) => expect(shown(text)).toBe(want))

test('output keeps its layout, and only that', () => {
  expect(shown('a\tb\r\n\n\n\nc\u202e\r', 'output')).toBe('a\tb\n\n\n\nc[U+202E][CR]')
})

test('a line break in the tail does not read as a space', () => {
  expect(tail('# x\n\nrm y', 80)).toBe('# x ↵ rm y')
})

test('trailing blanks do not fill the tail', () => {
  expect(tail(`echo; rm x${' \n'.repeat(200)}`, 4)).toBe('rm x')
})
