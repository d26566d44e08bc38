import type { Activity } from '../api/types'

export const pageSize = 50

export interface Listing {
  entries: Activity[]
  more: boolean
}

/** Reads the newest pages. All are read anew, since an old entry may still be running. */
export async function readPages(
  pages: number,
  read: (before?: number) => Promise<Activity[]>,
): Promise<Listing> {
  const entries: Activity[] = []
  for (let page = 0; page < pages; page++) {
    const found = await read(entries.at(-1)?.id)
    entries.push(...found)
    if (found.length < pageSize) return { entries, more: false }
  }
  return { entries, more: true }
}
