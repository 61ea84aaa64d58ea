// The playground and the explorer, as one static site.
import { fileURLToPath } from 'node:url'
import { defineConfig, type Plugin } from 'vite'
import { workerScripts } from './worker-scripts.ts'

const PAGES = { playground: 'Playground', explorer: 'Threshold explorer' }

const root = fileURLToPath(new URL('..', import.meta.url))
const documents = ['index.html', ...Object.keys(PAGES).map((page) => `${page}/index.html`)]

/** The explorer is also served alone, so the links between the pages are added here. */
const navigation: Plugin = {
  name: 'navigation',
  transformIndexHtml: (_, { path }) => {
    const children = Object.entries(PAGES).map(([page, title]) => ({
      tag: 'a',
      attrs: { href: `../${page}/`, 'aria-current': path.startsWith(`/${page}/`) && 'page' },
      children: title
    }))
    return path === '/index.html' ? [] : [{ tag: 'nav', children, injectTo: 'body-prepend' }]
  }
}

export default defineConfig({
  root,
  base: './',
  appType: 'mpa',
  plugins: [navigation, workerScripts()],
  // Vite does not look inside workers for dependencies, and would reload the page on meeting them.
  optimizeDeps: { entries: [...documents, 'explorer/worker.ts'] },
  build: {
    chunkSizeWarningLimit: 5000,
    rolldownOptions: { input: documents.map((document) => root + document) }
  }
})
