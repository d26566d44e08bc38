import { expect, test } from 'vitest'
import type { DiffLine } from './calls'
import { anchorOf, locate, promptOf, type Comment } from './comments'

const added = (at: number, text: string): DiffLine => ({ kind: 'added', new: at, text })
const comment = (path: string, lines: DiffLine[], more: Partial<Comment>): Comment => ({
  id: path,
  folder: '/shop',
  path,
  text: '',
  ...anchorOf(lines),
  ...more,
})

test('a comment follows its line, and never settles on a doubtful one', () => {
  const anchor = anchorOf([added(3, '}')])
  expect(locate(anchor, [added(1, '}'), added(3, '}\r')])?.new).toBe(3)
  expect(locate(anchor, [added(3, 'else'), added(9, '}')])?.new).toBe(9)
  expect(locate(anchor, [added(1, '}'), added(9, '}')])).toBeUndefined()
  expect(locate(anchor, [{ kind: 'removed', old: 3, text: '}' }])).toBeUndefined()
})

test('a prompt names each place, and what it quotes stays text', () => {
  const gone: DiffLine = { kind: 'removed', old: 7, text: 'old' }
  const prompt = promptOf(
    [
      comment('b\n.ts', [gone, added(8, 'x\x1b[201~\ry'), added(9, 'z')], {
        text: 'Saved',
        editing: 'Typed',
      }),
      comment('a.ts', [gone], { folder: '/lib', text: 'Keep it', turn: 2 }),
    ],
    ' Nearly. ',
    '/shop',
  )
  expect(prompt.split('\n\n')).toEqual([
    'Nearly.',
    expect.stringContaining('Address these comments'),
    '/lib/a.ts, removed line 7 as of your turn 2:\n> -old\nKeep it',
    'b<↵>.ts, lines 8–9:\n> -old\n> +x<ESC>[201~<CR>y\n> +z\nTyped',
  ])
  expect(promptOf([], 'Only this')).toBe('Only this')
})

test('a long range is quoted by its ends', () => {
  const { first, last, quote } = anchorOf(
    Array.from({ length: 50_000 }, (_, at) => added(at + 1, `${at + 1}`)),
  )
  expect([first, last, quote.length, quote[10], quote.at(-1)]).toEqual([1, 50_000, 21, '…', '+50000'])
})
