import type { Sandbox } from '../api/types'
import { perSandbox } from '../lib/remember'
import type { SharedPath } from './calls'
import { textOf, type Anchor, type Comment } from './comments'
import { storedFor, type Stored } from '../lib/stored.svelte'

/** What the person has written about a sandbox's changes, and not yet sent. Each keystroke is stored. */
export class Drafts {
  readonly #comments: Stored<Comment[]>
  readonly note: Stored<string>
  /** The comment whose editor was opened last, and whether it has yet to get the focus. */
  opened?: { id: string; fresh: boolean }
  /** The last one that was deleted, for as long as it can be brought back. */
  deleted = $state.raw<Comment>()

  constructor(sandbox: Sandbox) {
    this.#comments = storedFor<Comment[]>(sandbox, 'comments', [])
    this.note = storedFor(sandbox, 'note', '')
  }

  get all() {
    return this.#comments.value
  }

  get written() {
    return this.all.filter(textOf)
  }

  get unsaved() {
    return this.#comments.unsaved || this.note.unsaved
  }

  begin({ folder, path }: SharedPath, anchor: Anchor, turn?: number) {
    const id = crypto.getRandomValues(new Uint32Array(2)).join('-')
    const comment = { id, folder, path, ...anchor, turn, text: '', editing: '' }
    this.opened = { id, fresh: true }
    this.#comments.value = [...this.all.filter(({ text, editing }) => text || editing), comment]
  }

  edit({ id, text }: Comment) {
    this.opened = { id, fresh: true }
    this.change(id, { editing: text })
  }

  change(id: string, change: Partial<Comment>) {
    this.#comments.value = this.all.map((comment) =>
      comment.id === id ? { ...comment, ...change } : comment,
    )
  }

  /** Closes an editor with that text. With none, the comment goes. */
  close(comment: Comment, text: string) {
    this.opened = undefined
    if (text) this.change(comment.id, { text, editing: undefined })
    else this.remove(comment)
  }

  remove(comment: Comment) {
    if (comment.text) this.deleted = { ...comment, editing: undefined }
    this.#comments.value = this.all.filter(({ id }) => id !== comment.id)
  }

  bringBack() {
    if (this.deleted) this.#comments.value = [...this.all, this.deleted]
    this.deleted = undefined
  }

  /** Drops what the service has stored as a prompt. What was typed while that was on its way stays. */
  clear(sent: Comment[], note: string) {
    const wasSent = (comment: Comment) =>
      sent.some((one) => one.id === comment.id && textOf(one) === textOf(comment))
    this.#comments.value = this.written.filter((comment) => !wasSent(comment))
    if (this.note.value === note) this.note.value = ''
    this.deleted = undefined
  }
}

export const draftsOf = perSandbox((sandbox) => new Drafts(sandbox))
