export const join = (folder: string, name: string) => `${folder === '/' ? '' : folder}/${name}`

export const within = (folder: string, path: string) => `${path}/`.startsWith(join(folder, ''))

/** The innermost of the places that holds a path. */
export function placeOf(places: string[], path: string): string {
  return places.filter((place) => within(place, path)).sort((a, b) => b.length - a.length)[0] ?? '/'
}

/** The steps from a place down to a path, the place itself first. */
export function steps(place: string, path: string): { name: string; path: string }[] {
  const found = [{ name: place.split('/').at(-1) || '/', path: place }]
  for (const name of path.slice(place.length).split('/').filter(Boolean))
    found.push({ name, path: join(found.at(-1)?.path ?? place, name) })
  return found
}
