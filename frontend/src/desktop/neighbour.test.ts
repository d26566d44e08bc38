import { expect, test } from 'vitest'
import type { State } from '../api/types'
import { neighbour } from './neighbour'

const named = (text: string) => {
  const [location = '', name = ''] = text.split('/')
  return { location, name, folders: [] }
}

test('next and previous follow the sidebar', () => {
  const whole = {
    sandboxes: ['box/api', 'local/shop-10', 'local/shop-2', 'box/shop-2'].map(named),
    remotes: [{ name: 'box' }],
  } as unknown as State
  const sidebar = ['local/shop-2', 'local/shop-10', 'box/api', 'box/shop-2'].map(named)
  expect(sidebar.map((from) => neighbour(whole, from, 1))).toEqual([...sidebar.slice(1), sidebar[0]])
  expect(neighbour(whole, sidebar[0], -1)).toEqual(sidebar[3])
  expect([neighbour(whole, undefined, 1), neighbour(whole, undefined, -1)]).toEqual([sidebar[0], sidebar[3]])
  expect(neighbour({ sandboxes: [] }, undefined, 1)).toBeUndefined()
})
