/** Reads an address as the browser will. Anything but http and https gives undefined. */
export function webAddress(text: string): URL | undefined {
  try {
    const address = new URL(text)
    return ['http:', 'https:'].includes(address.protocol) ? address : undefined
  } catch {
    return undefined
  }
}
