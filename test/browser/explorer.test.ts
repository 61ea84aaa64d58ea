import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { build, createServer, preview } from 'vite'
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished } from 'vitest'
import { root } from '../support/manual.js'
import { launch } from './chromium.js'

const UNIFORM = '#mu=1*uniform(0,1)&target=0.5&epsilon=0.1&delta=0.1'
const LOCAL = { host: '127.0.0.1', port: 0 }

let browser, scratch, config, site, page, faults

beforeAll(async () => {
  scratch = mkdtempSync(join(tmpdir(), 'giry-explorer-'))
  config = {
    root: join(root, 'examples/explorer'),
    logLevel: 'error',
    cacheDir: join(scratch, 'cache'),
    build: { outDir: join(scratch, 'site') }
  }
  await build(config)
  site = await preview({ ...config, preview: LOCAL })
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

const settled = () => page.waitForSelector('#results[aria-busy=false]', { state: 'attached' })

const open = async (hash, options = {}, server = site) => {
  faults = []
  page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options })
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()))
  await page.goto(server.resolvedUrls.local[0] + hash)
  await settled()
}

const textOf = async (selector) => {
  await settled()
  return page.textContent(selector)
}

/** The chance that one of n + 1 draws falls in a set of this mass. */
const hit = (mass, n) => (1 - (1 - mass) ** (n + 1)).toFixed(5)

const centreOf = async (selector) => {
  const { x, y, width, height } = await page.locator(selector).boundingBox()
  return [x + width / 2, y + height / 2]
}

it('runs on the development server that `npm run explorer` starts', async () => {
  const server = await (await createServer({ ...config, server: LOCAL })).listen()
  onTestFinished(() => server.close())
  await open(UNIFORM, {}, server)
  expect(await textOf('#success')).toBe(hit(0.1, 21))
})

it('shows θ, the learned law, and success against the bound', async () => {
  await open(UNIFORM)
  expect(await textOf('#kind')).toBe('exact, with a 23-digit denominator')
  expect(await textOf('#verdict')).toBe('Reaches 1 − δ = 0.9 with 22 draws')
  expect(await textOf('#examples')).toContain('θ = 0.4')
  for (const mark of ['#learned .area', '#learned .good', '#curve .curve', '#curve .guarantee'])
    expect(await page.isVisible(mark), mark).toBe(true)
})

it('redraws while the target is dragged', async () => {
  await open('#mu=1*dirac(0.2)&mu=3*dirac(1)&target=0.1&n=3')
  expect(await textOf('#success')).toBe('1')
  expect(await textOf('#theta-note')).toContain('There is no θ')
  await page.mouse.move(...(await centreOf('#examples .knob')))
  await page.mouse.down()
  await page.mouse.move(...(await centreOf('#examples')), { steps: 8 })
  expect(await textOf('#kind')).toBe('exact: 175/256')
  expect(await textOf('#examples')).toContain('t = 0.5')
  await page.mouse.up()
})

it('holds the axis still while n is dragged', async () => {
  await open(`${UNIFORM}&n=200`)
  await page.mouse.move(...(await centreOf('#curve .knob')))
  await page.mouse.down()
  const [x, y] = await centreOf('#curve')
  for (const wobble of [0, 5, 10]) {
    await page.mouse.move(x, y + wobble)
    expect(await textOf('#curve')).toContain('n = 100')
  }
  await page.mouse.up()
})

it('works by keyboard alone', async () => {
  await open(UNIFORM)
  const tabTo = async (id) => {
    for (let presses = 0; presses < 20; presses++) {
      await page.keyboard.press('Tab')
      if (await page.evaluate((id) => document.activeElement.id === id, id)) return
    }
    throw new Error(`Tab does not reach ${id}`)
  }
  await tabTo('n-slider')
  await page.keyboard.press('ArrowLeft')
  expect(await textOf('#success')).toBe(hit(0.1, 20))
  expect(await textOf('#verdict')).toContain('Falls short')
  await tabTo('follows')
  await page.keyboard.press('Space')
  expect(await textOf('#success')).toBe(hit(0.1, 21))
  // The new atom sits on the target, and has 1/11 of the mass.
  await tabTo('add')
  await page.keyboard.press('Enter')
  expect(await textOf('#examples')).toContain('θ = 0.49')
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  expect(await page.locator('#parts li').count()).toBe(1)
  expect(await page.evaluate(() => document.activeElement.id)).toBe('family-0')
})

it('keeps its state in the URL', async () => {
  await open(UNIFORM)
  await page.selectOption('#family-0', 'uniformInt')
  await page.getByLabel('hi', { exact: true }).fill('100')
  await page.fill('#target', '50')
  await page.locator('#delta-slider').fill('0.05')
  const hash = '#mu=1*uniformInt(1,100)&target=50&epsilon=0.1&delta=0.05'
  await expect.poll(() => new URL(page.url()).hash).toBe(hash)
  await page.reload()
  expect(await textOf('#success')).toBe(hit(0.11, 28))
  await page.selectOption('#preset', { label: 'A coin: no interval has mass ε' })
  expect(await textOf('#success')).toBe('1')
  await page.goBack()
  await expect.poll(() => textOf('#success')).toBe(hit(0.11, 28))
})

it('shows errors in place of a result, and recovers', async () => {
  await open('#mu=1*uniform(2,1)&target=0.5&epsilon=7&delta=0.1')
  expect(await textOf('#part-0-error')).toContain('uniform')
  expect(await textOf('#epsilon-error')).toContain('not “7”')
  expect(await page.getAttribute('#epsilon', 'aria-invalid')).toBe('true')
  expect(await page.isVisible('#success')).toBe(false)
  await page.fill('#epsilon', '0.1')
  await page.getByLabel('lo', { exact: true }).fill('0')
  expect(await textOf('#success')).toBe(hit(0.1, 21))
  expect(await page.locator('.error:visible').count()).toBe(0)
})

it('names what is unknown in a link and what is missing, until another is opened', async () => {
  await open('#mu=0.7*uniform(0,1)&targ')
  expect(await page.innerText('#link-note')).toMatch(/“targ”.*Missing from this link: target, epsilon, delta/)
  await page.selectOption('#preset', { index: 2 })
  expect(await page.isVisible('#link-note')).toBe(false)
})

it('takes a decimal comma, also after a reload', async () => {
  await open(UNIFORM)
  await page.fill('#epsilon', '0,2')
  await page.getByLabel('hi', { exact: true }).fill('0,5')
  expect(await textOf('#examples')).toContain('θ = 0.4')
  expect(await page.inputValue('#epsilon-slider')).toBe('0.2')
  await expect.poll(() => page.url()).toContain('(0,0.5)')
  await page.reload()
  expect(await textOf('#success')).toBe(hit(0.2, 10))
})

it('picks a family whose name is typed', async () => {
  await open(UNIFORM)
  await page.focus('#family-0')
  await page.keyboard.type('gamma')
  expect(await page.inputValue('#family-0')).toBe('gamma')
  expect(await page.getByLabel('shape').inputValue()).toBe('2')
})

it('comes back to the same n by keys', async () => {
  await open(`${UNIFORM}&n=1000`)
  const seen = []
  for (const key of ['PageDown', 'PageDown', 'PageUp', 'PageUp']) {
    await page.press('#n-slider', key)
    await settled()
    seen.push(await page.inputValue('#n'))
  }
  expect(seen).toEqual(['900', '800', '900', '1000'])
})

it("leaves n at the theorem's when it is unticked while a field is wrong", async () => {
  await open(UNIFORM)
  await page.fill('#target', 'x')
  await page.fill('#epsilon', '0.01')
  await page.uncheck('#follows')
  // 0.99^230 is the first power below 0.1, and 0.5^4 is.
  await expect.poll(() => page.inputValue('#n')).toBe('229')
  await page.check('#follows')
  await page.fill('#epsilon', 'x')
  await page.uncheck('#follows')
  await page.fill('#epsilon', '0.5')
  await expect.poll(() => page.inputValue('#n')).toBe('3')
})

it('marks a wrong weight or parameter', async () => {
  await open('#mu=-1*normal(0.5,0)')
  const marked = () => page.$$eval('[aria-invalid=true]', (all) => all.map((it) => it.labels[0].textContent))
  expect(await marked()).toEqual(['weight', 'sd'])
  await page.getByLabel('weight').fill('1')
  await expect.poll(marked).toEqual(['sd'])
})

it('moves nothing on a phone while a value is typed', async () => {
  await open(UNIFORM, { viewport: { width: 320, height: 640 } })
  const tops = () => page.$$eval('input', (all) => all.map((it) => it.getBoundingClientRect().top + scrollY))
  const before = await tops()
  for (const field of ['#epsilon', '#target', '#parameter-0-1'])
    for (const text of ['', '0', '0.', '0.2', '0.25']) {
      await page.fill(field, text)
      await settled()
      expect(await tops(), `${field} = ${text}`).toEqual(before.map((top) => expect.closeTo(top, 0)))
    }
})

it('treats markup in the URL as text', async () => {
  const markup = '"><img src=x onerror=document.title=1>'
  const text = encodeURIComponent(markup)
  await open(`#mu=${text}&mu=${text}*dirac(1)&mu=dirac(${text})&target=${text}&n=${'9'.repeat(5000)}`)
  for (const place of ['part-0', 'part-1', 'part-2', 'target'])
    expect(await textOf(`#${place}-error`)).toContain(markup)
  expect(await page.inputValue('#target')).toBe(markup)
  expect((await textOf('#n-error')).length).toBeLessThan(120)
  expect(await page.locator('img').count()).toBe(0)
})

/** The worker never hears of the next question, so it never replies. */
const loseNextQuestion = () =>
  page.evaluate(() => {
    const { postMessage } = Worker.prototype
    Worker.prototype.postMessage = () => (Worker.prototype.postMessage = postMessage)
  })

it('drops a slow computation for a newer one', async () => {
  await open(UNIFORM)
  await loseNextQuestion()
  await page.fill('#n', '5')
  await page.fill('#n', '6')
  await page.waitForSelector('#results[aria-busy=false]', { timeout: 12_000 })
  expect(await textOf('#success')).toBe(hit(0.1, 6))
})

it('gives up on a computation that does not end, and carries on', async () => {
  await open(UNIFORM)
  await page.clock.install()
  await loseNextQuestion()
  await page.fill('#n', '5')
  await page.clock.fastForward(16_000)
  expect(await textOf('#result-error')).toContain('took over 15 seconds')
  await page.fill('#n', '6')
  expect(await textOf('#success')).toBe(hit(0.1, 6))
})

it('fits a phone', async () => {
  await open('', { viewport: { width: 320, height: 640 }, hasTouch: true })
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320)
  for (const chart of ['#examples', '#learned', '#curve'])
    expect((await page.locator(chart).boundingBox()).width).toBeGreaterThan(260)
  await page.locator('#epsilon-slider').tap()
  await expect.poll(() => page.inputValue('#epsilon')).not.toBe('0.1')
})
