/** What a live session is doing, as dsh/host/handoff.py's `State`. */
import { isRunning } from './jobs.js'
import { atWork, subagentsOf } from './subagents.js'

/** @import { Dsh } from '../types.js' */

/** The model for the next request, as DSH's own menu shows it. @param {Dsh} ctx @param {Dsh} session */
export function chosenModel(ctx, session) {
  const pending = ctx.sessionProjections.stateOf(session, 'modelSelection')?.pending
  const header = session.requestHeader()
  if (pending || !header) return pending
  const { provider, model, reasoningEffort } = header.config
  const chosen = reasoningEffort !== undefined && !header.adapterDefaults?.reasoningEffort
  return { provider, model, ...(chosen && { reasoningEffort }) }
}

/** What still runs under the session itself, as dsh/host/handoff.py's `Dependants`. @param {Dsh} ctx @param {string} id */
export function dependants(ctx, id) {
  /** @type {Dsh[]} */
  const jobs = ctx.get('jobs')?.list(id) ?? []
  const jobKinds = jobs.filter((job) => job.owner === id && isRunning(job)).map(({ kind }) => kind)
  return { jobKinds, subagents: subagentsOf(ctx, id).length }
}

/** Also writes out the log, for Python to read. @param {Dsh} ctx @param {Dsh} agent */
export async function describe(ctx, agent) {
  const { session } = agent
  const schedules = (await ctx.get('schedule')?.list({ sessionId: session.id })) ?? []
  const subagents = await atWork(ctx, session.id)
  const jobs = (ctx.get('jobs')?.list(session.id) ?? []).filter(isRunning)
  const state = {
    seq: session.seq,
    route: chosenModel(ctx, session),
    goal: ctx.get('goals')?.get(agent),
    running: [
      ...jobs.map((/** @type {Dsh} */ { id, label }) => ({ kind: 'job', id, label })),
      ...subagents.map(({ id, label }) => ({ kind: 'subagent', id, label: label ?? '' })),
      ...schedules.map((/** @type {Dsh} */ { id, title }) => ({ kind: 'schedule', id, label: title })),
    ],
  }
  await ctx.sessions.flush(session)
  return state
}
