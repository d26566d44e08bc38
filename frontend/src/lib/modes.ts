import type { ApprovalMode } from '../api/types'

export const modes: { value: ApprovalMode; label: string }[] = [
  { value: 'allow-always', label: 'Run freely' },
  { value: 'allowlist', label: 'Ask unless allowed' },
  { value: 'approval-always', label: 'Always ask' },
]

/** The one of two modes that asks more. */
export const stricter = (one: ApprovalMode, other?: ApprovalMode) =>
  modes.findLast(({ value }) => value === one || value === other)?.value ?? one

export const modeHints: Record<ApprovalMode, string> = {
  'allow-always': 'Commands run with no question, unless a deny rule matches.',
  allowlist: 'Commands that your rules allow run at once. Any other waits for your answer.',
  'approval-always': 'Every command waits for your answer, whatever the allow rules say.',
}

export const hostCost =
  'Commands run directly on the computer. One that you approve can do all that you can: read any of your files, reach any host, even answer approvals. No caps apply.'
