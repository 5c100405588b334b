/** Shows Python how a call ended, where one of its steps asked, and applies what comes back (pipeline.py). */
import { note } from './events.js'

/** @import { Allowed } from './gate.js' */
/** @import { Reins } from './reins.js' */
/** @import { Dsh } from './types.js' */

/** @param {Dsh} block */
const isText = (block) => block.type === 'text'

/** @param {Dsh} result @param {Dsh[]} content */
function describeResult({ isError, value }, content) {
  return {
    isError: Boolean(isError),
    exitCode: Number.isInteger(value?.exitCode) ? value.exitCode : null,
    job: typeof value?.jobId === 'string' ? value.jobId : '',
    sandboxDenied: value?.sandbox?.denied === true,
    texts: content.filter(isText).map((block) => block.text.toWellFormed()),
  }
}

/**
 * @param {Reins} reins @param {Allowed} allowed @param {Dsh} result
 * @param {Dsh} decision What the other `tools/post-execute` listeners made of the result.
 */
export async function amended(reins, { call, waiting }, result, decision) {
  if (!Object.keys(waiting).length) return decision
  const needsText = Object.values(waiting).includes('text')
  const field = decision.kind === 'block' ? 'feedback' : 'content'
  /** @type {Dsh[]} */
  const content = decision[field] ?? result.content
  try {
    const ended = { call, waiting, result: describeResult(result, needsText ? content : []) }
    const { notes, texts } = await reins.request('calls.after', ended)
    const additionalContexts = [
      ...(decision.additionalContexts ?? []),
      ...notes.map((/** @type {string} */ text) => note(text)),
    ]
    if (!texts) return { ...decision, additionalContexts }
    const replaced = content.map((block) => (isText(block) ? { ...block, text: texts.shift() } : block))
    return { kind: decision.kind, [field]: replaced, additionalContexts }
  } catch (error) {
    const why = reins.wordsOf(error)
    reins.tell(why, 'fail')
    if (!needsText) return decision
    const text = `Error: The call ran, but Reins could not check its output for secrets, so it is withheld. ${why.en}`
    return { kind: 'block', feedback: [{ type: 'text', text }] }
  }
}
