import type { LanguageFn } from 'highlight.js'

type Grammar = () => Promise<{ default: LanguageFn }>

// Each is fetched when a file first needs it. A name is a file's extension, or its whole name.
const grammars: [names: string, load: Grammar][] = [
  ['sh bash zsh envrc bashrc zshrc profile', () => import('highlight.js/lib/languages/bash')],
  ['c h', () => import('highlight.js/lib/languages/c')],
  ['cc cpp cxx hpp hh', () => import('highlight.js/lib/languages/cpp')],
  ['cs', () => import('highlight.js/lib/languages/csharp')],
  ['css', () => import('highlight.js/lib/languages/css')],
  ['dart', () => import('highlight.js/lib/languages/dart')],
  ['dockerfile containerfile', () => import('highlight.js/lib/languages/dockerfile')],
  ['ex exs', () => import('highlight.js/lib/languages/elixir')],
  ['go', () => import('highlight.js/lib/languages/go')],
  ['ini toml cfg env npmrc editorconfig gitconfig', () => import('highlight.js/lib/languages/ini')],
  ['java', () => import('highlight.js/lib/languages/java')],
  ['js mjs cjs jsx', () => import('highlight.js/lib/languages/javascript')],
  ['json jsonc json5 ipynb', () => import('highlight.js/lib/languages/json')],
  ['kt kts', () => import('highlight.js/lib/languages/kotlin')],
  ['lua', () => import('highlight.js/lib/languages/lua')],
  ['makefile mk', () => import('highlight.js/lib/languages/makefile')],
  ['md markdown mdx', () => import('highlight.js/lib/languages/markdown')],
  ['php', () => import('highlight.js/lib/languages/php')],
  ['ps1', () => import('highlight.js/lib/languages/powershell')],
  ['py pyi', () => import('highlight.js/lib/languages/python')],
  ['rb gemfile rakefile gemspec', () => import('highlight.js/lib/languages/ruby')],
  ['rs', () => import('highlight.js/lib/languages/rust')],
  ['scss less', () => import('highlight.js/lib/languages/scss')],
  ['sql', () => import('highlight.js/lib/languages/sql')],
  ['swift', () => import('highlight.js/lib/languages/swift')],
  ['ts mts cts tsx', () => import('highlight.js/lib/languages/typescript')],
  ['html htm xml svg svelte vue csproj plist', () => import('highlight.js/lib/languages/xml')],
  ['yml yaml', () => import('highlight.js/lib/languages/yaml')],
]

export function grammarFor(path: string): { name: string; load: Grammar } | undefined {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? ''
  const found = grammars.find(([names]) => names.split(' ').includes(ending))
  return found && { name: found[0], load: found[1] }
}
