import * as M from '../../dist/index.js'

export const located = (data) => M.tap((mu) => M.observeAll(M.normal(mu, 1), data))(M.normal(0, 1))
