import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Paddock } from './paddock'

/** A git repository in ~/code, as the person sees it on the computer. */
export class Project {
  readonly folder: string

  constructor(
    private readonly paddock: Paddock,
    name: string,
    files: Record<string, string>,
  ) {
    this.folder = paddock.folder(`code/${name}`)
    for (const [path, text] of Object.entries(files)) this.write(path, text)
    this.git('init', '--initial-branch=main')
    this.git('config', 'user.name', 'Test')
    this.git('config', 'user.email', 'test@example.com')
    this.git('add', '.')
    this.git('commit', '-m', 'Start')
  }

  write(path: string, text: string) {
    mkdirSync(dirname(join(this.folder, path)), { recursive: true })
    writeFileSync(join(this.folder, path), text)
  }

  read(path: string) {
    return existsSync(join(this.folder, path)) ? readFileSync(join(this.folder, path), 'utf8') : undefined
  }

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.folder, env: this.paddock.env, encoding: 'utf8' }).trim()
  }
}
