import { expect, test } from 'vitest'
import { decode, guessEncoding, pictureType } from './content'

const utf8 = (text: string) => [...new TextEncoder().encode(text)]
const wide = (text: string) =>
  [...text].flatMap((char) => [char.charCodeAt(0) & 255, char.charCodeAt(0) >> 8])

test.each<[string, number[], string]>([
  ['UTF-8 with a mark and CRLF', utf8('\ufeffcafé\r\n项目\r\n'), 'café\n项目'],
  ['UTF-8 with one damaged byte', [...utf8('привет '), 0xff], 'привет \ufffd'],
  ['UTF-16 with a mark', wide('\ufeff项目\r\n'), '项目'],
  ['UTF-16 with none', wide('café\nau lait'), 'café\nau lait'],
  ['UTF-16, big end first', wide('tial ua').reverse(), 'au lait'],
  ['Latin-1 with CR alone', [0x63, 0x61, 0x66, 0xe9, 13, 0x78], 'café\nx'],
  ['nothing', [], ''],
])('%s is read as text', (_, codes, text) => {
  const content = Uint8Array.from(codes)
  const encoding = guessEncoding(content, true)
  expect(encoding && decode(content, encoding, true)).toBe(text)
})

test('a character that the limit cuts in two is left off', () => {
  const content = Uint8Array.from(utf8('a项').slice(0, -1))
  expect(guessEncoding(content, false)).toBe('utf-8')
  expect(decode(content, 'utf-8', false)).toBe('a')
})

test('programs and archives are not text', () => {
  expect(guessEncoding(Uint8Array.of(0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, 0, 0, 0), true)).toBeUndefined()
  expect(guessEncoding(Uint8Array.of(0x1f, 0x8b, 8, 3, 0x99), true)).toBeUndefined()
})

test('only the names of pictures get a type', () => {
  expect(['a.PNG', 'a.html', 'svg', 'a.constructor'].map(pictureType)).toEqual([
    'image/png',
    undefined,
    undefined,
    undefined,
  ])
})
