// NUTS in a page, under a policy that allows WebAssembly and under one that forbids it.
import { createServer } from 'node:http'
import { build } from 'esbuild'
import { afterAll, beforeAll, expect, it } from 'vitest'
import giry from '../../src/plugins/plugin.js'
import { root } from '../support/manual.js'
import { launch } from './chromium.js'

const POLICIES = {
  '/allowed': "script-src 'self' 'wasm-unsafe-eval'",
  '/forbidden': "script-src 'self'"
}

let browser, server

beforeAll(async () => {
  const { outputFiles } = await build({
    entryPoints: ['test/browser/nuts-page.js'],
    absWorkingDir: root,
    bundle: true,
    write: false,
    plugins: [giry.esbuild()]
  })
  server = createServer(({ url = '' }, response) => {
    if (url in POLICIES)
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': POLICIES[url] })
        .end('<body><script src="/page.js"></script>')
    else
      response.writeHead(200, { 'content-type': 'text/javascript; charset=utf-8' }).end(outputFiles[0].text)
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  browser = await launch()
})

afterAll(async () => {
  await browser?.close()
  server?.close()
})

it.for([
  ['/allowed', 2],
  ['/forbidden', 0]
])('fits with exact gradients where WebAssembly is %s', async ([path, expectedInstances]) => {
  const page = await browser.newPage()
  const faults: string[] = []
  page.on('pageerror', (error) => faults.push(error.message))
  await page.goto(`http://127.0.0.1:${server.address().port}${path}`, { timeout: 100_000 })
  expect(faults).toEqual([])
  const { instances, fits } = JSON.parse(await page.textContent('body'))
  expect(instances).toBe(expectedInstances)
  expect(fits).toHaveLength(2)
  // Five standard errors: a false alarm about once in a million.
  for (const { gradient, mean, mcse, expected } of fits) {
    expect(gradient).toBe('reverse')
    expect(Math.abs(mean - expected)).toBeLessThan(5 * mcse)
  }
})
