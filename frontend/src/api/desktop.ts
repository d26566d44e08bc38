import type { WebDoor } from './types'

/** What a menu, a launch or the close button wants of the page. */
export type WindowRequest =
  | { kind: 'show'; page: string }
  | { kind: 'folders'; folders: string[] }
  | { kind: 'next' | 'previous' | 'close' | 'quit' }

export interface Habits {
  startsAtLogin: boolean
  closesQuietly: boolean
  hasTray: boolean
}

/** A file of the computer that the window holds for an upload, or with no id a folder. */
export interface DroppedFile {
  id: string
  relative: string
  size: number
  skipped?: string
}

export interface Bridge {
  Connect(): Promise<WebDoor>
  OpenPage(address: string): Promise<void>
  SetInFront(inFront: boolean): Promise<void>
  /** On Linux alone. A PNG in base64, or empty. */
  ClipboardImage?(): Promise<string | null>
  SaveWorkspace(location: string, id: string, name: string): Promise<string>
  PickFolder(): Promise<string>
  PickFile(): Promise<string>
  SaveFile(location: string, sandbox: string, path: string, zip: boolean): Promise<string>
  Dropped(): Promise<DroppedFile[]>
  PickUpload(): Promise<DroppedFile[]>
  UploadDropped(
    id: string,
    location: string,
    sandbox: string,
    path: string,
    replace: boolean,
  ): Promise<{ problem?: unknown }>
  CancelUpload(id: string): Promise<void>
  OfferDropped(): Promise<boolean>
  TakeRequests(): Promise<WindowRequest[]>
  Habits(): Promise<Habits>
  SetStartsAtLogin(starts: boolean): Promise<void>
  SetClosesQuietly(quietly: boolean): Promise<void>
  Hide(): Promise<void>
  Quit(): Promise<void>
}

declare global {
  interface Window {
    go?: { desktop?: { Bridge?: Bridge } }
    runtime?: {
      EventsOn(event: 'dropped', handle: (x: number, y: number) => void): () => void
      EventsOn(event: 'requests', handle: () => void): () => void
      ResolveFilePaths(x: number, y: number, files: File[]): void
      ClipboardGetText(): Promise<string>
      ClipboardSetText(text: string): Promise<boolean>
    }
  }
}

/** The desktop window's native side; undefined in a browser. */
export const bridge = window.go?.desktop?.Bridge

export const clientKind = bridge ? 'window' : 'browser'

export async function copyText(text: string): Promise<void> {
  await (window.runtime ? window.runtime.ClipboardSetText(text) : navigator.clipboard.writeText(text))
}
