/** Reading a session's events, whether or not it is loaded. */
import { decode, isTyped, note, textsOf } from '../events.js'

/** @import { Event, Message } from '../events.js' */
/** @import { Dsh } from '../types.js' */

const WITHDRAWN = 'withdrawn-'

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

/**
 * DSH logs a question that the user takes back as it logs one that a shutdown drops. To tell them apart after a
 * restart, a note with its id passes through the queue. No step ever takes it.
 * @param {Dsh} agent @param {string} question
 */
export function withdraw(agent, question) {
  const queued = agent.inbox.nextTurn.some((/** @type {Message} */ { id }) => id === question)
  if (!queued && agent.status === 'running') return false
  agent.inbox.remove(question)
  agent.inject(note('Withdrawn.', WITHDRAWN + question))
  agent.inbox.remove(WITHDRAWN + question)
  return true
}

/** An event as the Steps of dsh/host/aside.py. @param {Event} logged @returns {object[]} */
export function stepsOf(logged) {
  /** @param {string} kind @param {Message[]} messages */
  const questions = (kind, messages) =>
    messages.filter(isTyped).map((one) => ({ kind, id: one.id, text: textsOf(one).join('') }))
  const event = decode(logged)
  if (event.kind === 'inbox') {
    const marks = event.inserted.filter(({ id }) => id.startsWith(WITHDRAWN))
    const withdrawn = marks.map(({ id }) => ({ kind: 'withdrawn', id: id.slice(WITHDRAWN.length) }))
    return [...questions('queued', event.inserted), ...withdrawn]
  }
  if (event.kind === 'message' && event.appended) return questions('asked', [event.message])
  if (event.kind === 'answer') return [{ kind: 'answered', text: textsOf(event.message).join('') }]
  if (event.kind === 'turn-end') return [{ kind: 'ended', outcome: event.outcome, text: event.error }]
  return []
}
