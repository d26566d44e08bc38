import type { Sandbox } from '../api/types'
import { local } from '../api/shown.svelte'
import { pageHref, sandboxHref } from '../lib/route'
import type { SectionTitle } from './sections'

export const sandboxSections = ({ isolation }: Pick<Sandbox, 'isolation'>): SectionTitle[] =>
  isolation === 'host'
    ? ['Commands', 'Folders', 'Agent', 'Software', 'Lifetime']
    : ['Resources', 'Commands', 'Network', 'Folders', 'Agent', 'Software', 'Lifetime']

export function machineSections(location: string): SectionTitle[] {
  const all: SectionTitle[] = ['Remotes', 'Agents', 'Commands', 'Network', 'Computer']
  return location === local ? [...all, 'App'] : all
}

/** The address of a section of a Settings page, or of the field with that id in it. */
export const sectionHref = (page: string, section: SectionTitle, field?: string) =>
  `${page}/${section.toLowerCase()}${field ? `/${field}` : ''}`

export const settingsHref = (section: SectionTitle, at?: string) =>
  sectionHref(pageHref('settings', at), section)

export const sandboxSettingsHref = (name: string, section: SectionTitle, field?: string) =>
  sectionHref(sandboxHref(name, 'settings'), section, field)

/** Splits the address of a Settings page. All parts of another are undefined. */
export function parseSection(hash: string) {
  const [, page, section, field] =
    /^(#(?:\/on\/[^/]+)?(?:\/sandboxes\/[^/]+)?\/settings)(?:\/([\w-]+))?(?:\/([\w-]+))?$/.exec(hash) ?? []
  return { page, section, field }
}
