import type { Sandbox } from '../api/types'

export const netModes: { value: Sandbox['net']; label: string }[] = [
  { value: 'none', label: 'Off' },
  { value: 'ask', label: 'Ask for new hosts' },
  { value: 'open', label: 'Open' },
]

export const netHints: Record<Sandbox['net'], string> = {
  none: 'It reaches no host, not even its agent’s model.',
  ask: 'Its agent’s model and the package registries are allowed. Any other host waits for your answer.',
  open: 'It reaches any public host, unless a rule denies it.',
}
