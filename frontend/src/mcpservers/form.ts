import type { Problem, Schemas } from '../api/types'

export type MCPServer = Schemas['MCPServer']

/** A server as it is typed. The extras are a command's variables or an address's headers, one a line. */
export interface Form {
  name: string
  target: string
  extras: string
}

const invalid = (message: string, next: string): Problem => ({ code: 'invalid', message, next })

export const isAddress = (target: string) => /^\s*https?:\/\//i.test(target)

/** Splits a command as a shell would, but expands nothing. */
export function splitWords(line: string): string[] {
  const piece = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\]+)/gs
  const word = new RegExp(`(?:${piece.source})+`, 'gs')
  if (line.replace(word, '').trim())
    throw invalid('The command has a quote that is not closed.', 'Close it, and add the server again.')
  const unquote = (_: string, single?: string, double?: string, escaped?: string, plain = '') =>
    single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? plain
  return (line.match(word) ?? []).map((quoted) => quoted.replace(piece, unquote))
}

const quote = (word: string) => (/^[^\s'"\\]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)

/** Takes the quotes off a value that is wholly between a pair of them. */
function unquoted(value: string): string {
  return /^('[^']*'|"([^"\\]|\\.)*")$/s.test(value) ? (splitWords(value)[0] ?? '') : value
}

/** A value as it must be typed to stay the same. */
const typed = (value: string) =>
  unquoted(value.trim()) === value ? value : `"${value.replace(/["\\]/g, '\\$&')}"`

const assignment = /^([A-Za-z_]\w*)=(.*)$/s

/** Takes the variables that stand before the program, as a shell does. */
function commandOf(line: string) {
  const words = splitWords(line)
  const env: Record<string, string> = {}
  for (let match; (match = assignment.exec(words[0] ?? '')); words.shift())
    env[match[1] ?? ''] = match[2] ?? ''
  return { command: words, env }
}

function pairs(text: string, sign: '=' | ':'): Record<string, string> {
  const entries = text.split(/\r?\n/).flatMap((line, index) => {
    const at = line.indexOf(sign)
    if (at > 0)
      return [
        [
          line
            .slice(0, at)
            .trim()
            .replace(/^export\s+/, ''),
          unquoted(line.slice(at + 1).trim()),
        ],
      ]
    if (!line.trim()) return []
    const [kind, form] = sign === '=' ? ['variables', 'NAME=value'] : ['headers', 'Name: value']
    throw invalid(`Line ${index + 1} of the ${kind} has no name.`, `Write it as ${form}.`)
  })
  return Object.fromEntries(entries)
}

export function toServer({ name, target, extras }: Form, sandbox: string): MCPServer {
  const named = { name: name.trim(), sandbox }
  if (isAddress(target)) return { ...named, url: target.trim(), headers: pairs(extras, ':') }
  const { command, env } = commandOf(target)
  return { ...named, command, env: { ...pairs(extras, '='), ...env } }
}

export function toForm({ name, command, env, url, headers }: MCPServer): Form {
  const extras = Object.entries((url ? headers : env) ?? {}).map(
    ([name, value]) => name + (url ? ': ' : '=') + typed(String(value)),
  )
  return { name, target: url ?? (command ?? []).map(quote).join(' '), extras: extras.join('\n') }
}

type Entry = Omit<MCPServer, 'command'> & { command?: string; args?: string[] }

/** Reads every server of the JSON that servers' own pages give for other clients. Any other text has none. */
export function fromSnippet(text: string): Form[] {
  try {
    const parsed = JSON.parse(text.trim().startsWith('"') ? `{${text}}` : text.trim())
    return Object.entries<Entry | null>(parsed.mcpServers ?? parsed.servers ?? parsed).flatMap(
      ([name, entry]) => {
        if (typeof (entry?.command ?? entry?.url) !== 'string') return []
        const command = [entry?.command ?? '', ...(entry?.args ?? [])].map(String)
        return [toForm({ ...entry, name: name.toLowerCase().replace(/[^a-z0-9]+/g, '-'), command })]
      },
    )
  } catch {
    return []
  }
}

/** A form that is being filled in. */
export interface FormDraft extends Form {
  open: boolean
  /** Whether it is of a server that exists. */
  editing: boolean
  /** Each of several pasted servers is shown before it is saved. */
  following: Form[]
}
