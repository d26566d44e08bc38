import type { Schemas } from '../api/types'

export type HostRule = Schemas['HostRule']
export type Traffic = Schemas['Traffic']

/** The computer's own localhost, as a sandbox names it. */
export const computerHost = 'host.paddock.internal'

export const targetOf = ({ host, port }: Pick<Traffic, 'host' | 'port'>) =>
  host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`

const origins = {
  person: 'Yours',
  answer: 'Your answer, until it stops',
  agent: 'The agent’s own',
  registry: 'Package registry',
  key: 'For a key',
  project: 'From paddock.toml',
}

export const originOf = (rule: HostRule) => (rule.sandbox ? origins[rule.origin ?? 'person'] : 'Global')

/** Whether removing the rule's host from that list would remove this rule, and not one that stands before it. */
export function removable(rule: HostRule, rules: HostRule[], list: string): boolean {
  const first = rules.find(({ sandbox = '', host }) => sandbox === list && host === rule.host)
  return rule === first && rule.origin !== 'key'
}

/** A person's rules, newest first so that one shows under the field that added it; then those that came with the sandbox. */
export function inReadingOrder(rules: HostRule[]): HostRule[] {
  const own = ({ origin }: HostRule) => origin === 'person' || origin === 'answer'
  return [...rules.filter(own).reverse(), ...rules.filter((rule) => !own(rule))]
}

/** Puts hosts in an order that they had before, with new ones last. */
export function inOrderOf(order: string[], hosts: Traffic[]): Traffic[] {
  const positions = new Map(order.map((target, position) => [target, position]))
  const position = (entry: Traffic) => positions.get(targetOf(entry)) ?? order.length
  return [...hosts].sort((a, b) => position(a) - position(b))
}
