import { perSandbox } from '../lib/remember'
import { storedFor } from '../lib/stored.svelte'

/**
 * The hash of a task’s review as Changes last showed it whole, in `value`; empty if it never did.
 * Given to Land as its `hash`, it keeps anything newer from landing.
 */
export const reviewedHash = perSandbox((sandbox) => storedFor(sandbox, 'hash', ''))
