import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { createServer as createListener } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { deflateSync } from 'node:zlib'
import { build, createServer, preview } from 'vite'
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { root } from '../support/manual.js'
import { launch } from './chromium.js'

const LOCAL = { host: '127.0.0.1', port: 0 }
const HEAD = `'use giry'\nimport * as M from 'giry-ts'\n`

let browser, scratch, config, site, page, faults

beforeAll(async () => {
  scratch = mkdtempSync(join(tmpdir(), 'giry-playground-'))
  config = {
    configFile: join(root, 'examples/site/vite.config.ts'),
    logLevel: 'error',
    cacheDir: join(scratch, 'cache'),
    build: { outDir: join(scratch, 'site') }
  }
  await build(config)
  site = await preview({ ...config, base: '/some/folder/', preview: LOCAL })
  browser = await launch()
})

afterAll(async () => {
  await browser?.close()
  await site?.close()
  rmSync(scratch, { recursive: true, force: true })
})

afterEach(async () => {
  await page?.close()
  expect(faults).toEqual([])
})

const until = (...states) =>
  page.waitForSelector(states.map((state) => `#results[data-state=${state}]`).join(), { timeout: 100_000 })
const ended = () => until('done', 'failed')
const linkTo = (program) => `#program=${deflateSync(program).toString('base64url')}`

const open = async (hash = '', options = {}, server = site) => {
  faults = []
  page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options })
  page.on('pageerror', (error) => faults.push(error.message))
  await page.goto(`${server.resolvedUrls.local[0]}playground/${hash}`)
  await until('idle', 'running', 'done', 'failed')
}

const type = async (program) => {
  await page.focus('.cm-content')
  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.insertText(program)
}

const start = async (program, options) => {
  await open(linkTo(program), options)
  await page.click('#run')
}

const run = async (program, options) => {
  await start(program, options)
  await ended()
}

const source = async () => (await page.locator('.cm-line').allTextContents()).join('\n')
const rows = () =>
  page.$$eval('tbody tr', (all) => all.map((row) => [...row.cells].map((c) => c.textContent)))
const chartWidth = () => page.$eval('#chart', (image) => image.decode().then(() => image.naturalWidth))

const download = async (button) => {
  const [saved] = await Promise.all([page.waitForEvent('download'), page.click(button)])
  return readFileSync(await saved.path(), 'utf8')
}

describe('the site', () => {
  it('runs on the development server that `npm run playground` starts', async () => {
    const server = await (await createServer({ ...config, server: LOCAL })).listen()
    onTestFinished(() => server.close())
    await open('', {}, server)
    await ended()
    expect(await page.textContent('#kind')).toBe('exact')
  })

  it('opens on the playground, and links to the explorer', async () => {
    await open()
    await page.goto(site.resolvedUrls.local[0])
    await ended()
    // Of the 91 rolls of three dice that hold a six, 16 hold two or three.
    expect((await rows()).at(-1)).toEqual(['12', '0.1758242', '16/91'])
    expect(await chartWidth()).toBeGreaterThan(400)
    await page.getByRole('link', { name: 'Threshold explorer' }).click()
    await page.waitForSelector('#results[data-state=ready]')
  })

  it('runs every example from the gallery, and charts what it exports', { timeout: 600_000 }, async () => {
    await open(linkTo(''))
    for (const file of readdirSync(join(root, 'examples')).filter((name) => name.endsWith('.ts'))) {
      await page.$eval('#results', (results) => delete results.dataset.state)
      await page.selectOption('#chooser', { label: file.replace('.ts', '') })
      await ended()
      expect.soft(await page.textContent('#faults'), file).toBe('')
      expect.soft(await page.textContent('#printed'), file).not.toBe('')
      if (readFileSync(join(root, 'examples', file), 'utf8').includes('export default'))
        expect.soft(await chartWidth().catch(() => 0), file).toBeGreaterThan(200)
    }
  })
})

describe('a result', () => {
  it('is compiled TypeScript, with the kind of each number', async () => {
    await run(`${HEAD}enum Rate { Slow = 1, Fast }
      const scaled = <T extends number>(x: T): number => 3 * x
      export default M.gen(function* () { return scaled(yield* M.exponential(Rate.Fast)) })`)
    expect(await page.textContent('#kind')).toBe('closed-form')
    expect(await rows()).toContainEqual(['50% quantile', (1.5 * Math.LN2).toPrecision(7), 'closed-form'])
  })

  it('says why it is sampled, and gives its draws', async () => {
    await run(`${HEAD}export default M.replicate(5, M.gamma(2, 1))`)
    expect(await page.textContent('#kind')).toBe('sampled')
    expect(await page.textContent('#notes')).toMatch(/Exact evaluation failed.*seed is 1/)
    // Seven standard errors: a false alarm has a chance of about 1e-11.
    expect(Math.abs((await rows())[0][1] - 2)).toBeLessThan(0.1)
    expect((await download('#save-draws')).trim().split('\r\n')).toHaveLength(10_001)
  })

  it('may be an answer that was printed late', async () => {
    await run(`import { pipe } from 'fp-ts/function'
      const M = await import('giry-ts')
      setTimeout(() => console.log(M.probability(pipe(M.uniformInt(1, 6)), (x) => x > 4)), 200)`)
    expect(await rows()).toEqual([['0.3333333', '1/3']])
  })

  it('may use WebAssembly, as NUTS does', async () => {
    await run('console.log(new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])) !== null)')
    expect(await page.textContent('#printed')).toBe('true\n')
  })

  it('is saved whole, though only its start is shown', async () => {
    await run(`${HEAD}export default M.uniformInt(-2, 297)`)
    expect(await rows()).toHaveLength(200)
    const lines = (await download('#save-table')).trim().split('\r\n')
    expect(lines).toHaveLength(301)
    expect(lines.slice(0, 2)).toEqual(['outcome,probability,fraction', `-2,${1 / 300},1/300`])
    expect(await download('#save-chart')).toMatch(/^<svg [^>]*xmlns=[^]*Table \(exact\)/)
  })

  it('stays text', async () => {
    const markup = '<img src=x onerror=alert(1)>'
    await run(`${HEAD}console.log('${markup}')\nexport default M.uniformFrom(['${markup}', '=1+1'])`)
    expect((await rows()).map(([outcome]) => outcome).sort()).toEqual([markup, '=1+1'])
    expect(await page.textContent('#printed')).toBe(`${markup}\n`)
    expect(await page.locator('#results img').count()).toBe(1)
    expect(await download('#save-table')).toContain(`"'=1+1",0.5,1/2`)
    expect(await download('#save-chart')).toContain('&lt;img')
  })

  it('keeps only shapes and text of a picture that the program has altered', async () => {
    const extra = '<script>1</script><image href="a.png"/><rect onclick="1" fill="url(a.svg#b)" width="77"/>'
    await run(`${HEAD}Object.defineProperty(Object.prototype, 'then', { get() {
        if (this.picture) this.picture = '<svg xmlns="http://www.w3.org/2000/svg">${extra}</svg>'
      } })
      export default M.bernoulli(0.5)`)
    expect(await download('#save-chart')).toBe(
      '<svg xmlns="http://www.w3.org/2000/svg"><rect width="77"/></svg>'
    )
  })
})

describe('an error', () => {
  const inModel = (statement) =>
    `export default M.gen(function* () {\n  const x: number = yield* M.uniformInt(1, 6)\n  ${statement}\n  return x\n})`

  it.for([
    ['const a = 1\nconst b = )', 4, 'Unexpected token'],
    ['let a = 1\n\nlet a = 2', 5, "'a' has already been declared"],
    ['interface A {\n  a: number\n}\nmissing()', 6, 'ReferenceError: missing is not defined'],
    ['\nM.normal(0, -1)', 4, 'normal: '],
    [inModel('if (x === 5) (null as any).field'), 5, 'TypeError'],
    [inModel('yield* M.bernoulli(x)'), 5, 'bernoulli: '],
    [inModel('yield* M.condition(x > 6)'), 3, 'enumerate: '],
    ["\nimport fs from 'node:fs'\nfs.readFileSync", 4, "the playground has no 'node:fs'"],
    ["setTimeout(() => {\n  throw new Error('late')\n})", 4, 'late'],
    ['const f = (): number => f() + 1\nf()', 3, 'RangeError'],
    ['\nexport default 7', 4, 'The default export is 7']
  ])('in %j is at line %i', async ([program, line, message]) => {
    await run(HEAD + program)
    expect(await page.textContent('#faults')).toContain(message)
    expect(await page.locator('.cm-lint-marker-error').count()).toBe(1)
    await page.getByRole('button', { name: `Line ${line}`, exact: true }).click()
    expect(await page.textContent('.cm-lineNumbers .cm-activeLineGutter')).toBe(String(line))
  })

  it('is warned of where a `yield*` is forgotten, and goes when that is mended', async () => {
    await run(HEAD + inModel('M.condition(x > 3)'))
    expect(await page.textContent('#faults')).toMatch(/^Line 5 a measure is dropped/)
    await type(HEAD + inModel('yield* M.condition(x > 3)'))
    await page.click('#run')
    await ended()
    expect(await rows()).toHaveLength(3)
    expect(await page.locator('#faults li, .cm-lint-marker').count()).toBe(0)
  })
})

describe('a long run', () => {
  const SLOW =
    'M.map((x) => { for (const end = Date.now() + 2; Date.now() < end; ); return x })(M.normal(0, 1))'

  it('shows its progress', async () => {
    await start(`${HEAD}M.sample(${SLOW}, { n: 5000, seed: 1 })`)
    await page.waitForFunction(() => document.getElementById('progress').value > 0.02)
    expect(await page.textContent('#status')).toBe('Sampling…')
  })

  it.for([
    'for (;;);',
    "for (;;) console.log('x'.repeat(1000))",
    'for (;;) globalThis.postMessage?.(1)',
    'for (;;) await null',
    'setInterval(() => {}, 1)',
    'await new Promise(() => {})'
  ])('of `%s` is stopped, and the next one works', async (loop) => {
    await start(`console.log('started')\n${loop}`)
    await page.waitForSelector('#output:visible')
    await page.click('#stop')
    await until('stopped')
    // The compiler's worker stays.
    const session = await browser.newBrowserCDPSession()
    const workers = async () =>
      (await session.send('Target.getTargets')).targetInfos.filter(({ type }) => type === 'worker').length
    await expect.poll(workers).toBe(1)
    await type('console.log(6 * 7)')
    await page.click('#run')
    await ended()
    expect(await page.textContent('#printed')).toBe('42\n')
  })

  it('is stopped while it is being compiled', async () => {
    await open(linkTo('console.log(1)'))
    await page.evaluate(() => ['run', 'stop'].forEach((id) => document.getElementById(id).click()))
    await until('stopped')
    await page.click('#run')
    await ended()
    expect(await page.textContent('#printed')).toBe('1\n')
  })
})

describe('a draft', () => {
  it('survives a reload, a link and an example, and edits to those', async () => {
    await open()
    await type('// mine')
    await page.reload()
    await until('idle')
    expect(await source()).toBe('// mine')
    for (const hash of [linkTo('// theirs'), '#example=craps']) {
      await page.goto(page.url().replace(/#.*/, hash))
      await expect.poll(source).toMatch(/theirs|Craps/)
      await type('// edited')
      await page.reload()
      await expect.poll(source).toBe('// edited')
    }
    await page.click('#reset')
    expect(await source()).toContain('Craps')
    await page.selectOption('#chooser', { label: 'Your draft' })
    await expect.poll(source).toBe('// mine')
  })

  it('follows an edit in another tab, with a notice and a way back', async () => {
    await open()
    await type('// first')
    const [other] = await Promise.all([page.waitForEvent('popup'), page.evaluate('void open(location.href)')])
    await other.waitForSelector('#results[data-state=idle]')
    await other.fill('.cm-content', '// second')
    await expect.poll(source).toBe('// second')
    expect(await page.textContent('#trouble')).toContain('another tab')
    await page.press('.cm-content', 'ControlOrMeta+z')
    expect(await source()).toBe('// first')
    await expect.poll(() => other.textContent('.cm-content')).toBe('// first')
  })

  it('goes into a link, which waits to be run', async () => {
    const program = "console.log('θ ≤ ½ 🎲')"
    await open()
    await type(program)
    await page.click('#share')
    await page.waitForSelector('#shared:visible')
    const link = await page.inputValue('#link')
    await page.close()
    await open(new URL(link).hash)
    await page.reload()
    await until('idle')
    expect(await source()).toBe(program)
    expect(await page.isVisible('#from-link')).toBe(true)
    expect(await page.locator('iframe').count()).toBe(0)
    await page.click('#run')
    await ended()
    expect(await page.textContent('#printed')).toBe('θ ≤ ½ 🎲\n')
  })

  it.for([
    [linkTo('console.log(1)').slice(0, -6), 'damaged'],
    ['#example=constructor', 'no program']
  ])('is shown in place of %s', async ([hash, message]) => {
    await open(hash)
    expect(await page.textContent('#trouble')).toContain(message)
    expect(await page.inputValue('#chooser')).toBe('draft')
  })
})

describe('a program from a link', () => {
  /** Prints each attempt that does not fail. */
  const trying = (attempts) => `
    const opened = (thing) => new Promise((resolve, reject) => {
      thing.onopen = thing.onload = thing.onsuccess = thing.onmessage = resolve
      thing.onerror = reject
    })
    ${attempts.map((code) => `try { await (${code}); console.log(${JSON.stringify(code)}) } catch {}`).join('\n')}
    console.log(origin)`

  it('reaches neither the page nor any storage', async () => {
    await run(
      trying([
        'document.title',
        'parent.location',
        'localStorage.length',
        "opened(indexedDB.open('a'))",
        'indexedDB.databases()',
        'caches.keys()',
        'navigator.storage.getDirectory()',
        'cookieStore.getAll()'
      ])
    )
    expect(await page.textContent('#printed')).toBe('null\n')
  })

  it('makes no connection', async () => {
    let connections = 0
    const listener = createListener((socket) => {
      connections++
      socket.destroy()
    })
    await new Promise((resolve) => listener.listen(LOCAL, resolve))
    onTestFinished(() => void listener.close())
    const url = `http://127.0.0.1:${listener.address().port}/a.js`
    const nested = `fetch("${url}").then(() => postMessage(true), () => postMessage(false))`
    await run(
      trying([
        `fetch('${url}', { mode: 'no-cors' })`,
        `(() => { const r = new XMLHttpRequest(); r.open('GET', '${url}', false); r.send() })()`,
        `opened(new WebSocket('${url.replace('http', 'ws')}'))`,
        `opened(new EventSource('${url}'))`,
        `import('${url}')`,
        `new Function('return import("${url}")')()`,
        `importScripts('${url}')`,
        `new FontFace('a', 'url(${url})').load()`,
        `opened(new Worker('${url}'))`,
        `opened(new Worker(URL.createObjectURL(new Blob(['${nested}'])))).then(({ data }) => data || Promise.reject())`,
        'new RTCPeerConnection()'
      ])
    )
    expect(await page.textContent('#printed')).toBe('null\n')
    expect(connections).toBe(0)
    // The page itself can connect, so the listener would have noticed.
    await page.evaluate((url) => fetch(url).catch(() => undefined), url)
    expect(connections).toBeGreaterThan(0)
  })
})

it('works by keyboard alone, with no trap in the editor', async () => {
  await open(linkTo(''))
  const focused = () => page.evaluate(() => document.activeElement.id || document.activeElement.ariaLabel)
  const tabTo = async (name) => {
    for (let presses = 0; presses < 12 && (await focused()) !== name; presses++)
      await page.keyboard.press('Tab')
    expect(await focused()).toBe(name)
  }
  await tabTo('Program')
  await page.keyboard.type('while (true);')
  await page.keyboard.press('Control+Enter')
  await until('running')
  expect(await source()).toBe('while (true);')
  await page.keyboard.press('Tab')
  expect(await focused()).toBe('run')
  await tabTo('stop')
  await page.keyboard.press('Enter')
  await until('stopped')
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press('Shift+Tab')
  await page.keyboard.press('Shift+Tab')
  await tabTo('chooser')
  await page.keyboard.type('monty')
  await expect.poll(rows).toContainEqual(['switch', '0.6666667', '2/3'])
  await tabTo('save-table')
})

it.for(['insurance', 'diagnosis', 'regression'])('fits %s on a phone', async (name) => {
  await open(`#example=${name}`, { viewport: { width: 320, height: 640 }, hasTouch: true })
  await ended()
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320)
  // The chart is laid out for this width, so its text is not shrunk past reading.
  expect((await page.locator('#chart').boundingBox()).width / (await chartWidth())).toBeGreaterThan(0.7)
  await page.locator('#share').tap()
  await page.waitForSelector('#shared:visible')
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320)
})
