import type { Problem } from './types'

/** Words whatever was thrown: the API's errors, the window's strings, or a bug. */
export function toProblem(thrown: unknown): Problem {
  if (isProblem(thrown)) return thrown
  if (typeof thrown === 'string' && thrown.trim()) return { code: 'unavailable', message: thrown.trim() }
  const cause = thrown instanceof Error ? `: ${thrown.message}` : ''
  return {
    code: 'internal',
    message: `Something unexpected happened${cause}.`,
    next: 'Try again, or run `paddock doctor`.',
  }
}

function isProblem(value: unknown): value is Problem {
  return (
    typeof value === 'object' &&
    value !== null &&
    'code' in value &&
    typeof value.code === 'string' &&
    'message' in value
  )
}
