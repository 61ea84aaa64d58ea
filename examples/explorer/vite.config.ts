import { defineConfig } from 'vite'

export default defineConfig({
  base: './',
  // Vite does not look inside workers for dependencies, and would reload the page on meeting them.
  optimizeDeps: { entries: ['index.html', 'worker.ts'] }
})
