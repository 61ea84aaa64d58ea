import { existsSync, realpathSync } from 'node:fs'
import { toCsv } from '../bayes/index.js'
import { GiryError } from '../errors/giry-error.js'
import { show } from '../errors/show.js'
import type { Posterior } from '../inference/posterior.js'
import { replaceFile } from './files.js'
import { note } from './output.js'

/** Writes one chain to `path`, or several to `path` with -1, -2 and so on before its ending. It spares the `data`. */
export const writeDraws = (posterior: Posterior<unknown>, path: string, data: string | undefined): void => {
  const texts = toCsv(posterior)
  const paths = texts.map((_, chain) =>
    texts.length === 1 ? path : path.replace(/(?=\.csv$)/i, `-${chain + 1}`)
  )
  if (
    data !== undefined &&
    paths.some((each) => existsSync(each) && realpathSync(each) === realpathSync(data))
  )
    throw new GiryError(
      'invalid-input',
      `run: --draws would replace the data in ${show(data)}. Give another name.`
    )
  paths.forEach((each, chain) => replaceFile(each, texts[chain]))
  note(`wrote ${paths.join(', ')}`)
}
