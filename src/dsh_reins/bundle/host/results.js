/** Shows Python how a call ended, where one of its steps asked, and gives the agent their notes (pipeline.py). */
import { note } from './events.js'

/** @import { Allowed } from './gate.js' */
/** @import { Reins } from './reins.js' */
/** @import { Dsh } from './types.js' */

/**
 * @param {Reins} reins @param {Allowed} allowed @param {Dsh} result
 * @param {Dsh} decision What the other `tools/post-execute` listeners made of the result.
 */
export async function amended(reins, { call, waiting }, result, decision) {
  if (!Object.keys(waiting).length) return decision
  const job = typeof result.value?.jobId === 'string' ? result.value.jobId : ''
  try {
    const { notes } = await reins.request('calls.after', { call, waiting, result: { job } })
    const added = notes.map((/** @type {string} */ text) => note(text))
    return { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), ...added] }
  } catch (error) {
    reins.tell(reins.wordsOf(error), 'fail')
    return decision
  }
}
