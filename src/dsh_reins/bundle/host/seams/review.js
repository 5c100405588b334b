/** `/reins`, and what review reads of a live session (dsh/host/review.py). */
import { describeCall } from '../describe.js'
import {
  asKind,
  backwards,
  decode,
  instructionsIn,
  isLateAnswer,
  isTyped,
  note,
  resultTextOf,
  textsOf,
  toolOf,
  withoutDisplayData,
} from '../events.js'
import { open } from '../reins.js'

/** @import { Reins } from '../reins.js' */
/** @import { Event } from '../events.js' */
/** @import { Dsh } from '../types.js' */

const TAIL_CHARS = 400

/** The latest calls, and how they and the `others` ended. @param {Dsh} session @param {number} limit @param {string[]} others */
function recentCalls(session, limit, others) {
  const wanted = new Set(others)
  /** @type {Event[]} */
  const calls = []
  /** @type {Map<string, object>} */
  const endings = new Map()
  for (const logged of backwards(session)) {
    if (calls.length >= limit && !wanted.size) break
    const event = decode(logged)
    if (event.kind === 'call' && calls.length < limit) calls.unshift(logged)
    if (
      event.kind === 'result' &&
      (wanted.delete(event.callId) || calls.length < limit) &&
      !endings.has(event.callId)
    ) {
      const tail = resultTextOf(logged).slice(-TAIL_CHARS).toWellFormed()
      endings.set(event.callId, { isError: event.failed, tail })
    }
  }
  return { calls, endings: Object.fromEntries(endings) }
}

/** @param {Dsh} session */
function instructionsOf(session) {
  /** @type {string[]} */
  const texts = []
  for (const logged of backwards(session)) {
    const message = asKind('message', logged)?.message
    const found = message && instructionsIn(message)
    texts.unshift(...(found?.texts ?? []))
    if (found?.whole) break
  }
  return texts
}

/** Question cards with their answers, and what the agent said before each short message. @param {Dsh} session @param {number} short */
function dialogueOf(session, short) {
  /** @type {Event[]} */
  const kept = []
  let repliedTo = false
  for (const logged of backwards(session)) {
    const event = decode(logged)
    if (event.kind === 'message') {
      if (isLateAnswer(event.message)) kept.push(logged)
      else if (isTyped(event.message))
        repliedTo =
          [
            ...textsOf(event.message)
              .join()
              .slice(0, short * 4),
          ].length <= short
    } else if (event.kind === 'answer' && repliedTo) {
      kept.push(withoutDisplayData(logged))
      repliedTo = false
    } else if (toolOf(session, event) === 'ask_user_question') kept.push(logged)
  }
  return kept.reverse()
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  reins.warm(ctx, 'review.warm')
  reins.command(ctx, {
    name: 'reins',
    route: 'reins.command',
    description: { en: 'Reins: status, history and a dry run', zh: 'Reins：状态、历史和试运行' },
    hint: '[status | history N | check COMMAND | approve | allow PATH | forget | help]',
    recordInput: false, // A dry run may hold a secret, and DSH sends its log to the provider.
  })
  ctx.inject(['sessions', 'agents'], (/** @type {Dsh} */ scope) => {
    reins.handle(scope, 'review.recent', ({ session, top, limit, others, short }) => ({
      ...recentCalls(scope.sessions.get(session), limit, others),
      instructions: instructionsOf(scope.sessions.get(session)),
      dialogue: dialogueOf(scope.sessions.get(top), short),
    }))
    reins.handle(scope, 'review.wake', async ({ session, text }) => {
      const agent = scope.agents.get(session) ?? (await open(ctx, session))
      agent.steer(note(text))
      return true
    })
    reins.handle(scope, 'review.calls', ({ session, ids }) => {
      const wanted = new Set(ids)
      return backwards(scope.sessions.get(session))
        .filter((event) => wanted.has(asKind('call', event)?.callId))
        .toArray()
        .reverse()
    })
    reins.handle(scope, 'review.describe', ({ session, tool, arguments: given }, signal) => {
      const agent = scope.agents.get(session)
      if (!agent) throw new Error(`session ${session} is not open`)
      return describeCall(ctx, { agent, name: tool, arguments: given, signal })
    })
  })
}
