import { svelte } from '@sveltejs/vite-plugin-svelte'
import { defineConfig } from 'vite'

export default defineConfig({
  base: './',
  plugins: [svelte()],
  build: {
    // The content security policy need not allow data: URLs.
    assetsInlineLimit: 0,
    // The app is read from memory or loopback, where splitting gains nothing.
    chunkSizeWarningLimit: 800,
    target: ['chrome111', 'safari16'],
  },
})
