import { expect, test } from 'vitest'
import { inOrderOf, removable, targetOf, type HostRule, type Traffic } from './hosts'

test('an IPv6 address is bracketed, as in a rule', () => {
  expect(targetOf({ host: '2001:db8::1', port: 22 })).toBe('[2001:db8::1]:22')
})

test('Remove is offered only where it would remove that very rule', () => {
  const rules: HostRule[] = [
    { effect: 'deny', host: 'a.example', origin: 'person' },
    { sandbox: 'shop', effect: 'deny', host: 'a.example', origin: 'person' },
    { sandbox: 'shop', effect: 'allow', host: 'a.example', origin: 'registry' },
    { sandbox: 'shop', effect: 'allow', host: 'b.example', origin: 'key' },
    { sandbox: 'shop', effect: 'allow', host: 'c.example', origin: 'agent' },
  ]
  expect(rules.map((rule) => removable(rule, rules, 'shop'))).toEqual([false, true, false, false, true])
  expect(rules.filter((rule) => removable(rule, rules, ''))).toEqual([rules[0]])
})

test('hosts keep their places, and a new one comes last', () => {
  const latestFirst = ['new', 'b', 'a'].map((host) => ({ host, port: 1 }) as Traffic)
  expect(inOrderOf(['a:1', 'b:1'], latestFirst).map(targetOf)).toEqual(['a:1', 'b:1', 'new:1'])
  expect(inOrderOf([], latestFirst)).toEqual(latestFirst)
})
