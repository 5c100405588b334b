/** Reading a session's events, whether or not it is loaded. */

/** @import { Dsh } from '../types.js' */

/**
 * Unlike `readSession`, an observation neither copies nor checks a loaded session's events again.
 * @template T
 * @param {Dsh} ctx @param {string} session @param {(seen: Dsh) => T} read @returns {Promise<T>}
 */
export async function observe(ctx, session, read) {
  const seen = await ctx.sessionQuery.observeSession(session)
  try {
    return read(seen)
  } finally {
    seen[Symbol.dispose]()
  }
}

/** @param {Dsh[]} events @param {string} type */
export const lastOf = (events, type) => events.findLast((event) => event.type === type)?.data

/** @param {Dsh} message */
export const fromUser = (message) => message.source.kind === 'user'

/** @param {Dsh} message @returns {string} */
const textOf = ({ content }) =>
  content.map((/** @type {Dsh} */ part) => (part.type === 'text' ? part.text : '')).join('')

/** An event as the Steps of dsh/host/aside.py. @param {Dsh} event @returns {object[]} */
export function stepsOf({ type, data, surfaceOp }) {
  /** @param {string} kind @param {Dsh[]} messages */
  const questions = (kind, messages) =>
    messages.filter(fromUser).map((one) => ({ kind, id: one.id, text: textOf(one) }))
  if (type === 'agent/inbox/spliced') return questions('queued', data.inserted ?? [])
  if (type === 'user/message' && surfaceOp === 'append') return questions('asked', [data])
  if (type === 'assistant/message') return [{ kind: 'answered', text: textOf(data.message) }]
  if (type === 'turn/end') return [{ kind: 'ended', outcome: data.reason.kind, text: data.reason.error?.message }]
  return []
}
