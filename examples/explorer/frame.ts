// The axes of a chart, and marks placed by data coordinates.
import { svg } from '../site/dom.js'
import { brief, linear, type Point, type Range, ticks } from './scale.js'

const MARGIN = { top: 42, right: 44, bottom: 24, left: 44 }

const acrossOf = (chart: SVGSVGElement): Range => [MARGIN.left, chart.clientWidth - MARGIN.right]

/** The value on the horizontal axis under a pointer, kept within the axis. */
export const valueAt = (chart: SVGSVGElement, range: Range, { clientX }: PointerEvent): number => {
  const value = linear(acrossOf(chart), range)(clientX - chart.getBoundingClientRect().left)
  return Math.min(range[1], Math.max(range[0], value))
}

/** Clears a chart, and draws on it. Heights are given as shares of the plot, from 0 to 1. */
export class Frame {
  private readonly across: Range
  private readonly x: (value: number) => number
  private readonly y: (share: number) => number

  constructor(
    private readonly chart: SVGSVGElement,
    private readonly range: Range,
    description: string
  ) {
    this.across = acrossOf(chart)
    this.x = linear(range, this.across)
    this.y = linear([0, 1], [chart.clientHeight - MARGIN.bottom, MARGIN.top])
    chart.replaceChildren()
    chart.setAttribute('aria-label', description)
  }

  private text(x: number, y: number, anchor: string, style: string, text: string): void {
    this.chart.append(svg('text', { x, y, 'text-anchor': anchor, class: style }, text))
  }

  private place([x, share]: Point): string {
    return `${this.x(x).toFixed(1)},${this.y(share).toFixed(1)}`
  }

  bottomAxis(leastStep = 0): void {
    this.level(0, 'axis')
    for (const tick of ticks(this.range, Math.ceil((this.across[1] - this.across[0]) / 60), leastStep))
      this.text(this.x(tick), this.y(0) + 17, 'middle', 'tick', tick < 1e7 ? String(tick) : brief(tick))
  }

  /** An axis from 0 to `top`, with grid lines if it is on the left. */
  sideAxis(side: 'left' | 'right', top: number, title: string, style = ''): void {
    const [x, anchor] = side === 'left' ? [this.across[0] - 8, 'end'] : [this.across[1] + 8, 'start']
    for (const tick of ticks([0, top], 5)) {
      if (side === 'left' && tick > 0) this.level(tick / top, 'grid')
      this.text(x, this.y(tick / top) + 4, anchor, `tick ${style}`, brief(tick))
    }
    const [edge, towards] = side === 'left' ? [0, 'start'] : [this.chart.clientWidth, 'end']
    this.text(edge, 11, towards, `tick ${style}`, title)
  }

  line(points: ReadonlyArray<Point>, style: string): void {
    this.chart.append(svg('polyline', { points: points.map((p) => this.place(p)).join(' '), class: style }))
  }

  level(share: number, style: string): void {
    this.line(
      this.range.map((x) => [x, share]),
      style
    )
  }

  band([from, to]: Range, style: string): void {
    const [x, width] = [this.x(from), Math.max(3, this.x(to) - this.x(from))]
    this.chart.append(svg('rect', { x, y: this.y(1), width, height: this.y(0) - this.y(1), class: style }))
  }

  dot([x, share]: Point, r: number, style: string): void {
    this.chart.append(svg('circle', { cx: this.x(x), cy: this.y(share), r, class: style }))
  }

  /** A vertical rule. Its label goes on the `side` asked for, or into the plot where that side has no room. */
  rule(at: number, label: string, side: 'left' | 'right', style: string): void {
    const x = this.x(at)
    this.chart.append(
      svg('line', { x1: x, x2: x, y1: this.y(0), y2: this.y(1) - 12, class: `rule ${style}` })
    )
    const room = 7 * label.length + 10
    const fits = side === 'left' ? x > room : x + room < this.chart.clientWidth
    const isLeft = (side === 'left') === fits
    const [offset, anchor] = isLeft ? [-10, 'end'] : [10, 'start']
    this.text(x + offset, this.y(1) + (fits ? -8 : 15), anchor, `label ${style}`, label)
  }

  /** A rule with a knob, to show that it can be dragged. */
  handle(at: number, label: string): void {
    this.rule(at, label, 'right', 'handle')
    this.chart.append(svg('circle', { cx: this.x(at), cy: this.y(1) - 12, r: 7, class: 'knob' }))
  }
}
