/** How full a live session is, as dsh/host/handoff.py's `Gauge`. */
import { stateOf } from '../describe.js'
import { decode, forwards } from '../events.js'

/** @import { Dsh } from '../types.js' */

/** Changes whenever the compaction threshold can. @param {Dsh} session */
export function routeKey(session) {
  const config = session.requestHeader()?.config
  return `${config?.provider} ${config?.model} ${config?.maxTokens} ${session.requestContext()?.contextWindow}`
}

/** DSH's running total, as its page shows it. It costs nothing. @param {Dsh} ctx @param {Dsh} session @returns {number} */
function shownTokens(ctx, session) {
  const state = stateOf(ctx, session, 'contextPressure')
  if (!state) return ctx.tokenMeter.measure(session).totalTokens
  const { pressureTokens = 0, surfaceTokens, sampledSurfaceTokens = 0 } = state
  return Math.max(surfaceTokens, pressureTokens + surfaceTokens - sampledSurfaceTokens)
}

/**
 * The measure that DSH compacts by. It copies the whole context, and in a session just opened it does that once for each
 * step so far. A context that overflows the window by the running total needs no closer look.
 * @param {Dsh} ctx @param {Dsh} session @returns {number}
 */
export function exactTokens(ctx, session) {
  const shown = shownTokens(ctx, session)
  return shown > session.requestContext()?.contextWindow ? shown : ctx.tokenMeter.measure(session).totalTokens
}

/** A running total that errs on the high side. @param {Dsh} ctx @param {Dsh} session */
export function roughTokens(ctx, session) {
  const state = stateOf(ctx, session, 'contextPressure')
  return state ? (state.pressureTokens ?? 0) + state.surfaceTokens : Number.POSITIVE_INFINITY
}

/** @type {WeakMap<object, {seq: number, turns: number, steps: number, longestTurn: number}>} */
const tallies = new WeakMap()

/** Counts only what the model answered, so neither the seeded turn nor a refused one. @param {Dsh} session */
function tally(session) {
  const count = tallies.get(session) ?? { seq: 0, turns: 0, steps: 0, longestTurn: 0 }
  tallies.set(session, count)
  for (const event of forwards(session, count.seq)) {
    const { kind } = decode(event)
    if (kind === 'answer') count.longestTurn = Math.max(count.longestTurn, ++count.steps)
    if (kind === 'turn-end' && count.steps) Object.assign(count, { turns: count.turns + 1, steps: 0 })
  }
  count.seq = session.seq
  return { turns: count.turns, longestTurn: count.longestTurn }
}

/** @param {Dsh} ctx @param {Dsh} agent @param {(ctx: Dsh, session: Dsh) => number} tokens */
export function gauge(ctx, agent, tokens = shownTokens) {
  const { session } = agent
  const config = session.requestHeader()?.config
  const compaction = (ctx.get('agentPresets')?.serviceFor(agent, 'compaction') ?? ctx.get('compaction'))?.config
  const own = compaction?.modelPolicies?.find(
    (/** @type {Dsh} */ { provider, model }) => provider === config?.provider && model === config?.model,
  )
  return {
    session: session.id,
    title: ctx.get('sessionTitle')?.get(session)?.title,
    tokens: tokens(ctx, session),
    window: session.requestContext()?.contextWindow,
    reserved: config?.maxTokens,
    ratio: own?.thresholdRatio ?? compaction?.thresholdRatio,
    headroom: own?.headroomTokens ?? compaction?.headroomTokens,
    ...tally(session),
  }
}
