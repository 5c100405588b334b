/** Reading a session's events, whether or not it is loaded. */
import { decode, isTyped, textsOf } from '../events.js'

/** @import { Event, Message } from '../events.js' */
/** @import { Dsh } from '../types.js' */

/**
 * Unlike `readSession`, an observation neither copies nor checks a loaded session's events again.
 * @template T
 * @param {Dsh} ctx @param {string} session @param {(seen: {header: Dsh, events: Event[], inheritedEventCount: number}) => T} read @returns {Promise<T>}
 */
export async function observe(ctx, session, read) {
  const seen = await ctx.sessionQuery.observeSession(session)
  try {
    return read(seen)
  } finally {
    seen[Symbol.dispose]()
  }
}

/** An event as the Steps of dsh/host/aside.py. @param {Event} logged @returns {object[]} */
export function stepsOf(logged) {
  /** @param {string} kind @param {Message[]} messages */
  const questions = (kind, messages) =>
    messages.filter(isTyped).map((one) => ({ kind, id: one.id, text: textsOf(one).join('') }))
  const event = decode(logged)
  if (event.kind === 'inbox') return questions('queued', event.inserted)
  if (event.kind === 'message' && event.appended) return questions('asked', [event.message])
  if (event.kind === 'answer') return [{ kind: 'answered', text: textsOf(event.message).join('') }]
  if (event.kind === 'turn-end') return [{ kind: 'ended', outcome: event.outcome, text: event.error }]
  return []
}
