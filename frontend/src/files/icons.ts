import File from '@lucide/svelte/icons/file'
import FileCode from '@lucide/svelte/icons/file-code'
import FileImage from '@lucide/svelte/icons/file-image'
import FileSymlink from '@lucide/svelte/icons/file-symlink'
import FileText from '@lucide/svelte/icons/file-text'
import Folder from '@lucide/svelte/icons/folder'
import type { Entry } from './calls'

export function iconOf({ name, kind, link }: Entry) {
  if (kind === 'folder') return Folder
  if (link) return FileSymlink
  if (/\.(png|jpe?g|gif|webp|avif|svg|ico|bmp)$/i.test(name)) return FileImage
  if (/\.(md|txt|rst|log|pdf|csv)$/i.test(name)) return FileText
  const code =
    /\.([cm]?[jt]sx?|svelte|vue|go|rs|py|rb|java|kt|[ch](pp)?|cs|php|sh|sql|html|css|json|ya?ml|toml)$/i
  return code.test(name) ? FileCode : File
}
