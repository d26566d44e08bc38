import Box from '@lucide/svelte/icons/box'
import FolderOpen from '@lucide/svelte/icons/folder-open'
import HardDrive from '@lucide/svelte/icons/hard-drive'
import Inbox from '@lucide/svelte/icons/inbox'
import KeyRound from '@lucide/svelte/icons/key-round'
import Play from '@lucide/svelte/icons/play'
import Plus from '@lucide/svelte/icons/plus'
import Square from '@lucide/svelte/icons/square'
import { clientOf } from '../api/client'
import { local, shownMachine } from '../api/shown.svelte'
import type { Sandbox, State } from '../api/types'
import { tilde } from '../lib/format'
import { pageHref, projectHref, sandboxHref, tabs } from '../lib/route'
import { statusOf } from '../lib/status'
import { tabLooks } from '../sandbox/tabLooks'
import { machineSections, sandboxSections, sectionHref, settingsHref } from '../settings/address'
import { sections, type Icon } from '../settings/sections'
import { opened } from '../tasks/opened'
import { arrange } from '../tasks/projects'

/** A place to go to, or something to do. */
export type Entry = { title: string; about: string; icon: Icon } & (
  { href: string } | { act: () => Promise<unknown> }
)

const locationOf = ({ location }: Sandbox) => location ?? local
const nameOf = (sandbox: Sandbox) =>
  locationOf(sandbox) === local ? sandbox.name : `${sandbox.name} on ${locationOf(sandbox)}`

function inSandbox(sandbox: Sandbox): Entry[] {
  const { name, state, isolation } = sandbox
  const [at, about] = [locationOf(sandbox), nameOf(sandbox)]
  const entries: Entry[] = tabs
    .filter((tab) => tab !== 'ports' || isolation !== 'host')
    .map((tab) => ({ ...tabLooks[tab], about, href: sandboxHref(name, tab, at) }))
  if (state === 'stopped' || state === 'failed')
    entries.push({ title: 'Start', about, icon: Play, act: () => clientOf(at).start(name) })
  // Stopping an ephemeral one removes it, which its own button asks about.
  if (state === 'running' && !sandbox.ephemeral)
    entries.push({ title: 'Stop', about, icon: Square, act: () => clientOf(at).stop(name) })
  return entries.concat(
    sandboxSections(sandbox).map((title) => ({
      title,
      about: `${about} › Settings · ${sections[title].holds}`,
      icon: sections[title].icon,
      href: sectionHref(sandboxHref(name, 'settings', at), title),
    })),
  )
}

const pages = (): Entry[] => [
  { title: 'New sandbox', about: 'create', icon: Plus, href: pageHref('new') },
  { title: 'Open a project', about: 'tasks, prompts', icon: FolderOpen, href: pageHref('projects') },
  { title: 'Approvals', about: 'requests that wait', icon: Inbox, href: pageHref('approvals') },
  { title: 'All activity', about: 'log', icon: tabLooks.activity.icon, href: pageHref('activity') },
  { title: 'Keys', about: 'secrets, tokens, .env', icon: KeyRound, href: pageHref('keys') },
  { title: 'Storage', about: 'clean up, images, workspaces', icon: HardDrive, href: pageHref('storage') },
  { title: 'Settings', about: 'Paddock', icon: tabLooks.settings.icon, href: pageHref('settings') },
]

/** With nothing typed, only what is near: the insides of other sandboxes would bury it. */
export function entriesOf(whole: State, shown: string | undefined, searching: boolean): Entry[] {
  const isShown = (it: Sandbox) => it.name === shown && locationOf(it) === shownMachine.location
  const others = whole.sandboxes.filter((it) => !isShown(it))
  const here = whole.sandboxes.filter(isShown)
  const sandboxes = (searching ? whole.sandboxes : others).map((it) => ({
    title: nameOf(it),
    about: `${statusOf(it).label} · ${tilde(it.folders[0]?.path ?? '', whole.service.userHome)}`,
    icon: Box,
    href: sandboxHref(it.name, undefined, locationOf(it)),
  }))
  const projects = arrange(whole, opened.all).projects.map(({ name, folder, holder }) => ({
    title: name,
    about: `Project · ${tilde(folder, whole.service.userHome)}`,
    icon: FolderOpen,
    href: projectHref(folder, holder),
  }))
  const settings = machineSections(shownMachine.location).map((title) => ({
    title,
    about: `Settings · ${sections[title].holds}`,
    icon: sections[title].icon,
    href: settingsHref(title),
  }))
  return [
    ...sandboxes,
    ...projects,
    ...here.flatMap(inSandbox),
    ...pages(),
    ...settings,
    ...(searching ? others.flatMap(inSandbox) : []),
  ]
}
