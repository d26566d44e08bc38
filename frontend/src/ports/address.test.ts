import { expect, test } from 'vitest'
import { webAddress } from './address'

test('only http and https are web addresses', () => {
  for (const text of [
    'javascript:alert(1)',
    ' javascript:1',
    'data:text/html,x',
    'file:///x',
    '/v1/state',
    '',
  ])
    expect(webAddress(text), text).toBeUndefined()
})

test('the host is the one that a browser would visit', () => {
  expect(webAddress('https://login.example@other.example:8443/login.example')?.host).toBe(
    'other.example:8443',
  )
  expect(webAddress('https://l%D0%BEgin.example')?.host).toMatch(/^xn--/)
})
