import { local, shownMachine } from '../api/shown.svelte'

export const tabs = ['agent', 'terminal', 'changes', 'files', 'ports', 'activity', 'settings'] as const
export type Tab = (typeof tabs)[number]

export type Route =
  | { page: 'start' | 'new' | 'approvals' | 'activity' | 'keys' | 'storage' | 'settings' }
  | { page: 'project'; folder?: string }
  | { page: 'sandbox'; name: string; tab?: Tab }

const onRemote = /^#\/on\/([\w.-]+)/

/** The machine that an address is about. */
export const parseLocation = (hash: string) => onRemote.exec(hash)?.[1] ?? local

export function parseRoute(hash: string): Route {
  const [, page, name, tab] = hash.replace(onRemote, '#').split('/')
  if (
    page === 'new' ||
    page === 'approvals' ||
    page === 'activity' ||
    page === 'keys' ||
    page === 'storage' ||
    page === 'settings'
  )
    return { page }
  if (page === 'projects') return { page: 'project', folder: unescaped(name) }
  if (page === 'sandboxes' && name) return { page: 'sandbox', name, tab: tabs.find((known) => known === tab) }
  return { page: 'start' }
}

function unescaped(text = ''): string | undefined {
  try {
    return decodeURIComponent(text) || undefined
  } catch {
    return undefined
  }
}

/** The address of a page, such as keys, by default on the machine that is shown. */
export const pageHref = (page = '', at = shownMachine.location) =>
  at === local ? `#/${page}` : `#/on/${at}/${page}`

/** A sandbox's name holds nothing that needs escaping in an address. */
export function sandboxHref(name: string, tab?: Tab, at?: string): string {
  return pageHref(`sandboxes/${name}${tab ? `/${tab}` : ''}`, at)
}

/** A project's page is on the machine that holds its folder. */
export const projectHref = (folder: string, at?: string) =>
  pageHref(`projects/${encodeURIComponent(folder)}`, at)

export function parseCredential(hash: string): { kind: string; value: string } | undefined {
  const [, kind, value] = /^#(token|ticket)=([\w.~-]+)$/.exec(hash) ?? []
  return kind && value ? { kind, value } : undefined
}
