import { SvelteSet } from 'svelte/reactivity'
import type { Approval } from '../api/types'

// Kept outside the card, which each page draws anew.
const collapsed = new SvelteSet<string>()

const keyOf = (card: Approval) => `${card.location} ${card.id}`

/** Whether the user has put a card off, so that only its heading and subject show. */
export const isCollapsed = (card: Approval) => collapsed.has(keyOf(card))

export function toggleCollapsed(card: Approval) {
  if (!collapsed.delete(keyOf(card))) collapsed.add(keyOf(card))
}

/** Cards in their order, but with the collapsed ones last, so that these hide no other. */
export const openFirst = (cards: Approval[]) => [
  ...cards.filter((card) => !isCollapsed(card)),
  ...cards.filter(isCollapsed),
]
