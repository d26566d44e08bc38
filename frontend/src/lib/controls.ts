/**
 * The service names a next step as a command, which is the one name for it that every version and every remote shares.
 * This is where the window has the control for each, so that it can point there instead.
 */
import { sandboxSettingsHref, settingsHref } from '../settings/address'
import type { SectionTitle } from '../settings/sections'
import { pageHref, sandboxHref, type Tab } from './route'

interface Control {
  /** Takes the place of "with". */
  preposition: string
  label: string
  href?: string
}

/** Undefined if it needs a sandbox, and none is known. */
type Find = (sandbox?: string) => Control | undefined

const page =
  (name: string, label: string): Find =>
  () => ({ preposition: 'under', label, href: pageHref(name) })
const settings =
  (section: SectionTitle): Find =>
  () => ({ preposition: 'under', label: `Settings › ${section}`, href: settingsHref(section) })
const own =
  (section: SectionTitle, field?: string): Find =>
  (name) =>
    name
      ? {
          preposition: 'under',
          label: `${name}’s Settings › ${section}`,
          href: sandboxSettingsHref(name, section, field),
        }
      : undefined
const tab =
  (which: Tab | undefined, label: string, preposition = 'in'): Find =>
  (name) =>
    name ? { preposition, label, href: sandboxHref(name, which) } : undefined
const either =
  (first: Find, second: Find): Find =>
  (name) =>
    first(name) ?? second()

const changes = tab('changes', 'the Changes tab')
const agent = tab('agent', 'the Agent tab')
const sidebar: Find = () => ({ preposition: 'in', label: 'the sidebar' })

/** By a command's words, less its arguments. The first that fits counts. Null keeps a command that has no control. */
const controls: [RegExp, Find | null][] = [
  [/^(serve|ui|pair|devices|mcp$|ssh|files get|files put|storage save|create|init|--remote)/, null],
  [/^set.* --(cpus|memory|pids|disk)|^disk/, own('Resources')],
  [/^set.* --(approval|unattended|allow|deny)/, own('Commands')],
  [/^set.* --(net|ssh-agent)/, own('Network')],
  [/^set.* --(show|hide|unhide|unshow|share-deps|unprotected|workdir)|^(un)?share/, own('Folders')],
  [/^set.* --setup/, own('Software', 'setup')],
  [/^set.* --(containers|browser|image|newest-image|trust)|^project-setup/, own('Software')],
  [/^set.* --(idle|ephemeral)/, own('Lifetime')],
  [/^rm/, either(own('Lifetime'), page('storage', 'Storage'))],
  [/^start/, tab(undefined, 'the Start button', 'with')],
  [/^stop/, tab(undefined, 'the Stop button', 'with')],
  [/^ls/, sidebar],
  [/^land/, tab(undefined, 'the Land button', 'with')],
  [/^update/, tab(undefined, 'the button in the task’s header', 'with')],
  [/^(apply|changes|checkpoint|undo|send|diff|review)/, changes],
  [/^(tell|wait|logs|chat|attach)/, agent],
  [/^exec$/, tab('terminal', 'the Terminal tab')],
  [/^exec/, null],
  [/^ports/, tab('ports', 'the Ports tab')],
  [/^net.* --global/, settings('Network')],
  [/^net/, either(own('Network'), settings('Network'))],
  [/^mcp-server.* --global|^agent/, settings('Agents')],
  [/^mcp-server/, either(own('Agent'), settings('Agents'))],
  [/^policy.* --exact/, null],
  [/^policy/, either(own('Commands'), settings('Commands'))],
  [/^approv/, page('approvals', 'Approvals')],
  [/^secret/, page('keys', 'Keys')],
  [/^(storage|clean)/, page('storage', 'Storage')],
  [/^task/, page('new', 'New sandbox')],
  [/^(doctor|setup)/, settings('Computer')],
  [/^remote/, settings('Remotes')],
  [/^quit/, null],
]

/** Whether the table has decided about a command. */
export const isListed = (command: string) => controls.some(([pattern]) => pattern.test(command))

/** The sandboxes that a command can be about. */
export interface Scope {
  names: string[]
  /** The one that is shown. */
  shown?: string
}

export type Stretch = { kind: 'text' | 'code'; text: string } | { kind: 'link'; text: string; href: string }

/** Splits a text at its `backticked` stretches. With a scope, commands that have a control become links to it. */
export function pointToControls(text: string, scope?: Scope): Stretch[] {
  const stretches: Stretch[] = []
  let before = ''
  let last: string | undefined
  text.split(/`([^`]+)`/).forEach((part, index) => {
    if (index % 2 === 0) return void (before += part)
    const control = scope && controlFor(part, scope)
    if (!control) {
      stretches.push({ kind: 'text', text: before }, { kind: 'code', text: part })
    } else if (control.href && control.href === last && before.endsWith(' with ')) {
      stretches.push({ kind: 'text', text: before.replace(/with $/, 'there') })
    } else {
      last = control.href
      const lead = before
        .replace(/\bwith $/, `${control.preposition} `)
        .replace(/\b([Rr])un $/, (_, first) => (first === 'R' ? 'Go to ' : 'go to '))
      const opens = /(^|\. )$/.test(lead) && (lead !== '' || !stretches.length)
      const label = opens ? control.label.replace(/^the /, 'The ') : control.label
      stretches.push(
        { kind: 'text', text: lead },
        control.href ? { kind: 'link', text: label, href: control.href } : { kind: 'text', text: label },
      )
    }
    before = ''
  })
  return [...stretches, { kind: 'text', text: before }]
}

function controlFor(code: string, { names, shown }: Scope): Control | undefined {
  const [program, ...words] = code.split(' ')
  if (program !== 'paddock') return
  const find = controls.find(([pattern]) => pattern.test(words.join(' ')))?.[1]
  return find?.(words.slice(1).find((word) => names.includes(word)) ?? shown)
}
