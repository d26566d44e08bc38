import type { Component } from 'svelte'
import AppWindow from '@lucide/svelte/icons/app-window'
import Bot from '@lucide/svelte/icons/bot'
import Folder from '@lucide/svelte/icons/folder'
import Gauge from '@lucide/svelte/icons/gauge'
import Globe from '@lucide/svelte/icons/globe'
import Hourglass from '@lucide/svelte/icons/hourglass'
import Monitor from '@lucide/svelte/icons/monitor'
import Package from '@lucide/svelte/icons/package'
import Server from '@lucide/svelte/icons/server'
import ShieldCheck from '@lucide/svelte/icons/shield-check'

export type Icon = Component<{ size?: number }>

/** The sections of both Settings pages, with the words by which people look for what is in them. */
export const sections = {
  Resources: { icon: Gauge, holds: 'caps, CPU, memory, disk, processes' },
  Commands: { icon: ShieldCheck, holds: 'approval, rules' },
  Network: { icon: Globe, holds: 'host rules, internet' },
  Folders: { icon: Folder, holds: 'shares, working directory, hidden files' },
  Agent: { icon: Bot, holds: 'MCP servers, MCP client' },
  Software: { icon: Package, holds: 'set-up, browser, Docker, image' },
  Lifetime: { icon: Hourglass, holds: 'idle, ephemeral, remove' },
  Remotes: { icon: Server, holds: 'servers, SSH, devices' },
  Agents: { icon: Bot, holds: 'install, update, MCP servers' },
  Computer: { icon: Monitor, holds: 'engine, checks, image, bug report' },
  App: { icon: AppWindow, holds: 'start at login, version, quit' },
} satisfies Record<string, { icon: Icon; holds: string }>

export type SectionTitle = keyof typeof sections
