import type { Sandbox } from '../api/types'

/** Lists the toolchains that a sandbox has, as in "Node 22.9.0, pnpm 10.4.1". */
export function toolchainList(toolchains: Sandbox['toolchains']): string {
  return (toolchains ?? []).flatMap(({ title, version }) => (version ? `${title} ${version}` : [])).join(', ')
}

/** Lists those that a folder calls for and that can be installed, as in "Node 22, Go 1.24 or later". */
export function wantedList(toolchains: Sandbox['toolchains']): string {
  return (toolchains ?? [])
    .filter(({ problem }) => !problem)
    .map(({ title, pin = '' }) => `${title} ${pin.replace(/^>=(.*)/, '$1 or later')}`.trim())
    .join(', ')
}
