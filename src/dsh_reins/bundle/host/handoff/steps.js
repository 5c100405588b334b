/** The calls of dsh/host/handoff.py that only a handoff makes. */
import { briefMessage, note, typed } from '../events.js'
import { open } from '../reins.js'
import { deliver, requeue, waitingIn } from './inbox.js'
import { lendJobs } from './jobs.js'
import { archive, create, moveSchedules, place, readBack, record, takeGoal } from './move.js'
import { dependants, describe } from './read.js'
import { lendSubagents } from './subagents.js'

/** @import { Dsh, Handler } from '../types.js' */
/** @import { Holds } from './holds.js' */

/** @param {Dsh} ctx @param {Holds} holds @returns {Record<string, Handler>} */
export function stepsFor(ctx, holds) {
  const handOverJobs = lendJobs(ctx)
  const handOverSubagents = lendSubagents(ctx)
  /** @param {string} session */
  const live = (session) => open(ctx, session)

  return {
    describe: async ({ source }) => describe(ctx, await live(source)),
    begin: async ({ source }) => {
      const agent = await live(source)
      holds.of(agent).witnessed = true
      return describe(ctx, agent)
    },
    create: async ({ source, target, brief, edit }, signal) => {
      const agent = await live(source)
      signal.throwIfAborted()
      holds.of(agent).leaving = true
      await create(ctx, agent, target, briefMessage(brief, edit))
    },
    readBack: ({ target }) => readBack(ctx, target),
    abandon: async ({ source, target, owed }) => {
      const agent = await live(source)
      const hold = holds.of(agent)
      hold.leaving = false
      await ctx.workspaceRegistry.archiveSession(target).catch(() => {}) // Most often it was never created.
      if (!hold.witnessed) await requeue(ctx, agent, waitingIn(agent, hold.claimed, owed), hold.claimed)
    },
    place: async ({ source, target }) => place(ctx, source, target),
    schedules: ({ source, target }) => moveSchedules(ctx, source, target),
    carryOn: async ({ source, target, owed, goal, opening, wake }) => {
      const [from, to] = [await live(source), await live(target)]
      const hold = holds.of(from)
      hold.leaving = true
      handOverJobs(source, target)
      handOverSubagents(source, target)
      if (hold.stopped) await record(ctx, to.session, hold.stopped)
      const first = opening.map((/** @type {Dsh} */ { id, text, fromUser }) => ({
        lane: 'next-turn',
        message: fromUser ? typed(text, id) : note(text, id),
      }))
      const waiting = waitingIn(from, hold.claimed, hold.witnessed ? null : owed)
      if (goal) takeGoal(ctx, from, to, goal)
      await deliver(ctx, to, [...first, ...waiting], wake)
      for (const { message } of waiting) from.inbox.remove(message.id)
      hold.claimed = []
      await ctx.sessions.flush(from.session)
    },
    link: async ({ source, link }) => record(ctx, (await live(source)).session, [note(link.text, link.id)]),
    dependants: ({ source }) => dependants(ctx, source),
    archive: async ({ source }) => archive(ctx, (await live(source)).session),
  }
}
