/** `/reins`, and what review reads of a live session (dsh/host/review.py). */
import { describeCall } from '../describe.js'
import { asKind, backwards, decode, instructionsIn, isLateAnswer, toolOf } from '../events.js'

/** @import { Reins } from '../reins.js' */
/** @import { Event } from '../events.js' */
/** @import { Dsh } from '../types.js' */

/** Of a result, only whether it is an error crosses the bridge. @param {Dsh} session @param {number} limit */
function recent(session, limit) {
  const [instructions, calls, failed] = /** @type {unknown[][]} */ ([[], [], []])
  let complete = false
  for (const logged of backwards(session)) {
    const event = decode(logged)
    if (calls.length < limit) {
      if (event.kind === 'call') calls.unshift(logged)
      else if (event.kind === 'result' && event.failed) failed.push(event.callId)
    } else if (complete) break
    if (complete || event.kind !== 'message') continue
    const found = instructionsIn(event.message)
    instructions.unshift(...(found?.texts ?? []))
    complete = Boolean(found?.whole)
  }
  return { instructions, calls, failed }
}

/** The uses of the question tool, their results, and the replies that came late. @param {Dsh} session */
function cardEvents(session) {
  /** @param {Event} logged */
  function belongs(logged) {
    const event = decode(logged)
    return event.kind === 'message' ? isLateAnswer(event.message) : toolOf(session, event) === 'ask_user_question'
  }
  return backwards(session).filter(belongs).toArray().reverse()
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  reins.onWorker(ctx, () => reins.notify('review.warm'))
  reins.command(ctx, {
    name: 'reins',
    route: 'reins.command',
    description: { en: 'Reins: status, history and a dry run', zh: 'Reins：状态、历史和试运行' },
    hint: '[status | history N | check COMMAND | allow PATH | forget]',
    recordInput: false, // A dry run may hold a secret, and DSH sends its log to the provider.
  })
  ctx.inject(['sessions', 'agents'], (/** @type {Dsh} */ scope) => {
    reins.handle(scope, 'review.recent', ({ session, top, limit }) => ({
      ...recent(scope.sessions.get(session), limit),
      cardEvents: cardEvents(scope.sessions.get(top)),
    }))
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
