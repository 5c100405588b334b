/** Tells the model the hard guard's limits. The text never changes within a run, so the provider's cache holds. */
import { readManifest } from '../bridge.js'

/** @import { Dsh } from '../types.js' */

/** @param {Dsh} ctx */
export function attach(ctx) {
  const { prompt } = readManifest()
  ctx.inject(['systemPrompt'], (/** @type {Dsh} */ scope) => {
    scope.systemPrompt.section({ name: 'reins:limits', order: 700, text: prompt, interpolate: false })
  })
}
