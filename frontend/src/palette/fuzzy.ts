/** How well one typed word fits a text: whole beats scattered, and a word's start beats its middle. 0 is no fit. */
function fit(word: string, text: string, scattered: boolean): number {
  const at = text.indexOf(word)
  if (text === word) return 10
  if (at === 0) return 8
  if (at > 0) return text.split(/[^\p{L}\p{N}]+/u).some((part) => part.startsWith(word)) ? 6 : 3
  if (!scattered) return 0
  let from = 0
  for (const letter of word) {
    from = text.indexOf(letter, from) + 1
    if (!from) return 0
  }
  return 1
}

/** Those that every typed word fits, the best first, and otherwise in their order. A title counts double. */
export function rank<T extends { title: string; about: string }>(entries: T[], typed: string): T[] {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean)
  return entries
    .map((entry) => {
      const [title, about] = [entry.title.toLowerCase(), entry.about.toLowerCase()]
      const fits = words.map((word) => Math.max(2 * fit(word, title, true), fit(word, about, false)))
      return { entry, score: fits.includes(0) ? -1 : fits.reduce((sum, one) => sum + one, 0) }
    })
    .filter(({ score }) => score >= 0)
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry)
}
