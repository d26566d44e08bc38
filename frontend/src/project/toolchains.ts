import type { Sandbox } from '../api/types'

/** Lists the toolchains that a sandbox has, as in "Node 22.9.0, pnpm 10.4.1". */
export function toolchainList(toolchains: Sandbox['toolchains']): string {
  return (toolchains ?? []).flatMap(({ title, version }) => (version ? `${title} ${version}` : [])).join(', ')
}
