/** `/reins`, and what review reads of a live session (dsh/host/review.py). */
import { describeCall } from '../describe.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

/** @param {Dsh} event */
const beginsCall = ({ type }) => type === 'tool/call' || type === 'tool/ptc-dispatch-start'

/** A session's events, newest first. @param {Dsh} session @returns {Generator<Dsh>} */
function* backwards(session) {
  for (let seq = (session?.seq ?? 0) - 1; seq >= 0; seq -= 1) yield session.eventAt(seq)
}

/** Of a result, only whether it is an error crosses the bridge. @param {Dsh} session @param {number} limit */
function recent(session, limit) {
  const [instructions, calls, failed] = /** @type {unknown[][]} */ ([[], [], []])
  let complete = false
  for (const event of backwards(session)) {
    const { type, data } = event
    if (calls.length < limit) {
      if (beginsCall(event)) calls.unshift(event)
      else if (type === 'tool/result' && data.message.isError) failed.push(data.message.toolCallId)
      else if (type === 'tool/ptc-dispatch' && data.isError) failed.push(data.subCallId)
    } else if (complete) break
    if (!complete && type === 'user/message' && data.source.kind === 'agent-instructions') {
      instructions.unshift(...data.content.map((/** @type {Dsh} */ block) => block.text ?? ''))
      complete = data.source.baseline === true
    }
  }
  return { instructions, calls, failed }
}

/** The uses of the question tool, their results, and the replies that came late. @param {Dsh} session */
function cardEvents(session) {
  /** @param {Dsh} event */
  const belongs = ({ type, data, sourceEventSeqs: [call] = [] }) =>
    (type === 'tool/result' && call !== undefined ? session.eventAt(call).data : data)?.name === 'ask_user_question' ||
    (type === 'user/message' && data.source.kind === 'user-question-reply')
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
        .filter((event) => beginsCall(event) && wanted.has(event.data.subCallId ?? event.data.callId))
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
