import { expect, test } from 'vitest'
import { fromSnippet, splitWords, toForm, toServer } from './form'

test('a command is split as a shell would, and expands nothing', () => {
  expect(splitWords(` npx -y 'a b'"c \\"d\\"" e\\ f '' $HOME `)).toEqual([
    'npx',
    '-y',
    'a bc "d"',
    'e f',
    '',
    '$HOME',
  ])
  expect(() => splitWords(`node "a`)).toThrow()
})

test('editing a server changes nothing by itself', () => {
  const named = { name: 'a', sandbox: 'shop' }
  for (const server of [
    {
      ...named,
      command: ['sh', '-c', `echo 'it''s' "\\"`, ''],
      env: { A: 'b=c', B: '"quoted"', C: ' spaced\\ ' },
    },
    { ...named, url: 'https://example.com/mcp', headers: { Authorization: 'Bearer a:b' } },
  ])
    expect(toServer(toForm(server), 'shop')).toEqual(server)
})

test('a line with no name is refused by its number', () => {
  expect(() => toServer({ name: 'a', target: 'a', extras: 'A=1\r\n\r\nsecret' }, '')).toThrow(
    expect.objectContaining({ message: 'Line 3 of the variables has no name.' }),
  )
})

test('JSON for another client fills in the form', () => {
  const entry = '"My Notes": {"command": "npx", "args": ["-y", "a b"], "env": {"A": "1"}}'
  for (const text of [entry, `\ufeff{"mcpServers": {${entry}}}`])
    expect(fromSnippet(text)).toEqual([{ name: 'my-notes', target: "npx -y 'a b'", extras: 'A=1' }])
  for (const text of ['npx a', '{}', 'null', '{"a": 1}']) expect(fromSnippet(text)).toEqual([])
  expect(fromSnippet(`{${entry}, "web": {"url": "https://example.com"}}`).map(({ name }) => name)).toEqual([
    'my-notes',
    'web',
  ])
})

test('variables are read as a shell would, before the program or on their own lines', () => {
  const extras = `A="b c"\nexport B='"d"'\nC="a" or "b"`
  expect(toServer({ name: 'a', target: `API_KEY=abc URL='x y=z' npx foo X=1`, extras }, '')).toMatchObject({
    command: ['npx', 'foo', 'X=1'],
    env: { API_KEY: 'abc', URL: 'x y=z', A: 'b c', B: '"d"', C: '"a" or "b"' },
  })
})
