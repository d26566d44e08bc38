import type { Approval } from '../api/types'
import { draftOf } from './draft'

/** The hosts of a card that an answer would be for. */
export const chosenHosts = (card: Approval) =>
  (card.hosts ?? []).filter((host) => !draftOf(card).leftOut.includes(host))

export function chooseHost(card: Approval, host: string, chosen: boolean) {
  const draft = draftOf(card)
  draft.leftOut = [...draft.leftOut.filter((other) => other !== host), ...(chosen ? [] : [host])]
}
