/** A row in a trial's DSH that writes down what an isolated plugin asked for, and what the rest of DSH has and uses. */
import { writeFileSync } from 'node:fs'

/** @import { Dsh } from './host/types.js' */

/** @param {Dsh} ctx @param {{plugin: string, ids: string[]}} config */
export function apply(ctx, { plugin, ids }) {
  /** @type {object | undefined} */
  let loaded
  ctx.on('reins/isolated', (/** @type {Dsh} */ report) => {
    if (report.plugin === plugin) loaded = report
  })
  ctx.get('appReady').onReady(() => {
    const fibers = [...ctx.registry.values()].flatMap((runtime) => [...runtime.fibers])
    /** @param {{id: string, name: string}} row */
    const isIts = ({ id, name }) => ids.includes(id) || `${name}/`.startsWith(`${plugin}/`)
    const rows = [...ctx.get('loader').entries()].filter((row) => isIts(row.options) && !row.disabled)
    const survey = {
      loaded,
      offered: Object.keys(ctx.reflect.props).filter((name) => ctx.reflect.props[name].type === 'service'),
      used: fibers.flatMap((fiber) => Object.keys(fiber.inject)),
      inside: rows.map((row) => row.options.id),
    }
    writeFileSync(new URL('survey.json', import.meta.url), JSON.stringify(survey))
  })
}
