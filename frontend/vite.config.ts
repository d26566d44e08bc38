import { svelte } from '@sveltejs/vite-plugin-svelte'
import { defineConfig, type Plugin } from 'vite'

// The desktop window gets its page from Wails, not with the service's headers, and the service's port is new at each start.
// The terminal and the editor write style elements; with no foreign font or image, a style can send nothing out.
const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' data:",
  "connect-src 'self' http://127.0.0.1:* ws://127.0.0.1:*",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ')

const contentPolicy: Plugin = {
  name: 'content-policy',
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: policy } },
  ],
}

export default defineConfig({
  base: './',
  plugins: [svelte(), contentPolicy],
  build: {
    // The content security policy need not allow data: URLs.
    assetsInlineLimit: 0,
    // The app is read from memory or loopback, where splitting gains nothing.
    chunkSizeWarningLimit: 1000,
    target: ['chrome111', 'safari16'],
  },
})
