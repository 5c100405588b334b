/** A live session as the plain records of dsh/host/handoff.py. */
import { ancestry } from '../describe.js'
import { isRunning } from './jobs.js'

/** @import { Dsh } from '../types.js' */

/** Changes whenever the compaction threshold can. @param {Dsh} session */
export function routeKey(session) {
  const config = session.requestHeader()?.config
  return `${config?.provider} ${config?.model} ${config?.maxTokens} ${session.requestContext()?.contextWindow}`
}

/** @param {Dsh} ctx @param {Dsh} session */
export function roughTokens(ctx, session) {
  const state = ctx.sessionProjections.stateOf(session, 'contextPressure')
  return state ? (state.pressureTokens ?? 0) + state.surfaceTokens : Number.POSITIVE_INFINITY
}

/** @type {WeakMap<object, {seq: number, turns: number, steps: number, longestTurn: number}>} */
const tallies = new WeakMap()

/** Counts only what the model answered, so neither the seeded turn nor a refused one. @param {Dsh} session */
function tally(session) {
  const count = tallies.get(session) ?? { seq: 0, turns: 0, steps: 0, longestTurn: 0 }
  tallies.set(session, count)
  for (; count.seq < session.seq; count.seq += 1) {
    const { type } = session.eventAt(count.seq)
    if (type === 'assistant/message') count.longestTurn = Math.max(count.longestTurn, ++count.steps)
    if (type === 'turn/end' && count.steps) Object.assign(count, { turns: count.turns + 1, steps: 0 })
  }
  return { turns: count.turns, longestTurn: count.longestTurn }
}

/** @param {Dsh} ctx @param {Dsh} agent */
export function gauge(ctx, agent) {
  const { session } = agent
  const config = session.requestHeader()?.config
  const compaction = (ctx.get('agentPresets')?.serviceFor(agent, 'compaction') ?? ctx.get('compaction'))?.config
  const own = compaction?.modelPolicies?.find(
    (/** @type {Dsh} */ { provider, model }) => provider === config?.provider && model === config?.model,
  )
  return {
    session: session.id,
    title: ctx.get('sessionTitle')?.get(session)?.title,
    tokens: ctx.tokenMeter.measure(session).totalTokens,
    window: session.requestContext()?.contextWindow,
    reserved: config?.maxTokens,
    ratio: own?.thresholdRatio ?? compaction?.thresholdRatio,
    headroom: own?.headroomTokens ?? compaction?.headroomTokens,
    ...tally(session),
  }
}

/** The loaded subagents under a session, at any depth. @param {Dsh} ctx @param {string} id @returns {Dsh[]} */
export const subagentsOf = (ctx, id) =>
  ctx.agents.list().filter((/** @type {Dsh} */ { session }) => ancestry(ctx, session).ancestors.includes(id))

/** The model for the next request, as DSH's own menu shows it. @param {Dsh} ctx @param {Dsh} session */
export function chosenModel(ctx, session) {
  const pending = ctx.sessionProjections.stateOf(session, 'modelSelection')?.pending
  const header = session.requestHeader()
  if (pending || !header) return pending
  const { provider, model, reasoningEffort } = header.config
  const chosen = reasoningEffort !== undefined && !header.adapterDefaults?.reasoningEffort
  return { provider, model, ...(chosen && { reasoningEffort }) }
}

/** Also writes out the log, for Python to read. @param {Dsh} ctx @param {Dsh} agent */
export async function describe(ctx, agent) {
  const { session } = agent
  const schedules = (await ctx.get('schedule')?.list({ sessionId: session.id })) ?? []
  const jobs = (ctx.get('jobs')?.list(session.id) ?? []).filter(isRunning)
  const state = {
    seq: session.seq,
    route: chosenModel(ctx, session),
    goal: ctx.get('goals')?.get(agent),
    running: [
      ...jobs.map((/** @type {Dsh} */ { id, label }) => ({ kind: 'job', id, label })),
      ...subagentsOf(ctx, session.id).map(({ id }) => ({ kind: 'subagent', id, label: '' })),
      ...schedules.map((/** @type {Dsh} */ { id, title }) => ({ kind: 'schedule', id, label: title })),
    ],
  }
  await ctx.sessions.flush(session)
  return state
}
