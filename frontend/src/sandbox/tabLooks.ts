import Bot from '@lucide/svelte/icons/bot'
import FileDiff from '@lucide/svelte/icons/file-diff'
import FolderOpen from '@lucide/svelte/icons/folder-open'
import Plug from '@lucide/svelte/icons/plug'
import ScrollText from '@lucide/svelte/icons/scroll-text'
import Settings from '@lucide/svelte/icons/settings'
import SquareTerminal from '@lucide/svelte/icons/square-terminal'
import type { Tab } from '../lib/route'
import type { Icon } from '../settings/sections'

export const tabLooks: Record<Tab, { title: string; icon: Icon }> = {
  agent: { title: 'Agent', icon: Bot },
  terminal: { title: 'Terminal', icon: SquareTerminal },
  changes: { title: 'Changes', icon: FileDiff },
  files: { title: 'Files', icon: FolderOpen },
  ports: { title: 'Ports', icon: Plug },
  activity: { title: 'Activity', icon: ScrollText },
  settings: { title: 'Settings', icon: Settings },
}
