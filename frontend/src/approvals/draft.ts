import type { Approval } from '../api/types'
import { remember } from '../lib/remember'

/** A card that gains or loses a host is drawn anew under another id, and is the same card to the person. */
export const draftKey = (card: Approval) =>
  `card ${card.location} ${card.sandbox} ${card.createdAt} ${card.hosts ? 'hosts' : card.id}`

/** What the person has typed and chosen on a card, and not yet sent. */
export const draftOf = (card: Approval) =>
  remember(draftKey(card), {
    open: undefined as 'rules' | 'reason' | undefined,
    reason: '',
    leftOut: [] as string[],
  })
