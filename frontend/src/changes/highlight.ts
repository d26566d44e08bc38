import { createLowlight } from 'lowlight'
import type { DiffLine } from './calls'
import { grammarFor } from './languages'
import type { Token } from './rows'

const lowlight = createLowlight()
type Node = ReturnType<typeof lowlight.highlight>['children'][number]

// Grammars are regular expressions, which a long or crafted text can keep busy.
const longestLine = 1000
const blockSize = 16_000
const patienceMs = 300

function tokenize(language: string, lines: DiffLine[]): Token[][] {
  const tokens: Token[][] = [[]]
  const visit = (node: Node, scope?: string) => {
    if (node.type === 'element') {
      const [name] = node.properties.className as string[]
      node.children.forEach((child) => visit(child, name?.replace('hljs-', '')))
    } else if (node.type === 'text') {
      node.value.split('\n').forEach((text, index) => {
        if (index) tokens.push([])
        if (text) tokens.at(-1)?.push({ text, scope })
      })
    }
  }
  lowlight
    .highlight(language, lines.map(({ text }) => text).join('\n'))
    .children.forEach((node) => visit(node))
  return tokens
}

function* blocks(lines: DiffLine[]): Generator<DiffLine[]> {
  let block: DiffLine[] = []
  let size = 0
  for (const line of lines.filter(({ text }) => text.length <= longestLine)) {
    block.push(line)
    if ((size += line.text.length + 1) < blockSize) continue
    yield block
    block = []
    size = 0
  }
  if (block.length) yield block
}

/** Colours the lines of some hunks, as far as that is quick. The old and the new text are read apart. */
export async function highlight(path: string, hunks: DiffLine[][]): Promise<Map<DiffLine, Token[]>> {
  const coloured = new Map<DiffLine, Token[]>()
  const grammar = grammarFor(path)
  if (!grammar) return coloured
  if (!lowlight.registered(grammar.name)) lowlight.register(grammar.name, (await grammar.load()).default)
  const deadline = performance.now() + patienceMs
  for (const lines of hunks)
    for (const other of ['added', 'removed'])
      for (const block of blocks(lines.filter(({ kind }) => kind !== other))) {
        const tokens = tokenize(grammar.name, block)
        block.forEach((line, index) => {
          // Colours are an aid: they never get to change the text that is reviewed.
          if (tokens[index]?.map(({ text }) => text).join('') === line.text) coloured.set(line, tokens[index])
        })
        if (performance.now() > deadline) return coloured
      }
  return coloured
}
