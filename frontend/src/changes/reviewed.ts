import { perSandbox } from '../lib/remember'
import { storedFor } from '../lib/stored.svelte'

/**
 * The tree of a task as Changes last showed it whole, in `value`; empty if it never did.
 * Given to Land as its `tree`, it keeps anything newer from landing.
 */
export const reviewedTree = perSandbox((sandbox) => storedFor(sandbox, 'tree', ''))
