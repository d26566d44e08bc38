/** The encodings on offer, by the labels that TextDecoder knows. */
export const encodings = {
  'utf-8': 'UTF-8',
  'utf-16le': 'UTF-16 LE',
  'utf-16be': 'UTF-16 BE',
  'windows-1252': 'Western (Windows-1252)',
  'iso-8859-15': 'Western (ISO 8859-15)',
  macintosh: 'Western (Mac Roman)',
  'windows-1250': 'Central European (Windows-1250)',
  'iso-8859-2': 'Central European (ISO 8859-2)',
  'windows-1251': 'Cyrillic (Windows-1251)',
  'koi8-r': 'Cyrillic (KOI8-R)',
  'windows-1253': 'Greek (Windows-1253)',
  'windows-1254': 'Turkish (Windows-1254)',
  'windows-1255': 'Hebrew (Windows-1255)',
  'windows-1256': 'Arabic (Windows-1256)',
  'windows-1257': 'Baltic (Windows-1257)',
  'windows-1258': 'Vietnamese (Windows-1258)',
  'windows-874': 'Thai (Windows-874)',
  shift_jis: 'Japanese (Shift JIS)',
  'euc-jp': 'Japanese (EUC-JP)',
  gb18030: 'Chinese (GB 18030)',
  big5: 'Chinese (Big5)',
  'euc-kr': 'Korean (EUC-KR)',
}
export type Encoding = keyof typeof encodings

const pictureTypes = new Map([
  ['png', 'image/png'],
  ['jpg', 'image/jpeg'],
  ['jpeg', 'image/jpeg'],
  ['gif', 'image/gif'],
  ['webp', 'image/webp'],
  ['avif', 'image/avif'],
  ['bmp', 'image/bmp'],
  ['ico', 'image/x-icon'],
  ['svg', 'image/svg+xml'],
])

export const pictureType = (name: string) => pictureTypes.get(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '')

/** Unlike a blob's address, a data address does not have the app's origin, even when opened on its own. */
export function dataAddress(content: Uint8Array<ArrayBuffer>, type: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result))
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(new Blob([content], { type }))
  })
}

const sampleSize = 8192

// Tab, the line breaks, backspace and a log's colours belong in text.
const isControl = (code: number) => code < 8 || (code > 13 && code < 32 && code !== 26 && code !== 27)

/** The likeliest encoding, or undefined for a file that is not text. */
export function guessEncoding(content: Uint8Array, whole: boolean): Encoding | undefined {
  const sample = content.subarray(0, sampleSize)
  if (sample[0] === 0xff && sample[1] === 0xfe) return 'utf-16le'
  if (sample[0] === 0xfe && sample[1] === 0xff) return 'utf-16be'
  if (sample.includes(0))
    return (['utf-16le', 'utf-16be'] as const).find((order) => isWideText(sample, order))
  if (sample.filter(isControl).length > sample.length / 20) return undefined
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(content, { stream: !whole })
    return 'utf-8'
  } catch {
    // One damaged byte does not make a UTF-8 file anything else.
    const text = new TextDecoder().decode(content)
    const damaged = text.split('\ufffd').length - 1
    return text.replace(/\p{ASCII}+/gu, '').length > 4 * damaged ? 'utf-8' : 'windows-1252'
  }
}

function isWideText(sample: Uint8Array, order: Encoding): boolean {
  const codes = [...new TextDecoder(order).decode(sample)].map((char) => char.charCodeAt(0))
  return !codes.some(isControl) && codes.filter((code) => code < 128).length > codes.length / 2
}

/** Decodes text, with \n for its line breaks and none at its end. */
export function decode(content: Uint8Array, encoding: Encoding, whole: boolean): string {
  const text = new TextDecoder(encoding).decode(content, { stream: !whole })
  return text.replaceAll(text.includes('\n') ? '\r\n' : '\r', '\n').replace(/\n$/, '')
}
