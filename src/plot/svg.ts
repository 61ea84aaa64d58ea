// The one file that loads Vega.
import { parse, View } from 'vega'
import { expressionInterpreter } from 'vega-interpreter'
import { compile, type TopLevelSpec } from 'vega-lite'
import type { VegaLiteSpec } from './vega-lite.js'

/** Vega's expressions are interpreted, since a page's content security policy may forbid making code of them. */
export const toSvg = async (chart: VegaLiteSpec): Promise<string> => {
  const flow = parse(compile(chart as unknown as TopLevelSpec).spec, undefined, { ast: true })
  const view = new View(flow, { renderer: 'none', expr: expressionInterpreter })
  try {
    return await view.toSVG()
  } finally {
    view.finalize()
  }
}
