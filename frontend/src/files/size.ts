import { bytes } from '../lib/format'

export const fileSize = (size: number) => (size < 1024 ? `${size} B` : bytes(size))
