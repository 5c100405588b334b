/** Handoff: the two tools, `/handoff`, and the calls of dsh/host/handoff.py. Only DSH Web has the services for it. */
import { Holds } from '../handoff/holds.js'
import { deliver, requeue, waitingIn } from '../handoff/inbox.js'
import { lendJobs } from '../handoff/jobs.js'
import { create, moveSchedules, open, place, readBack, retire, takeGoal } from '../handoff/move.js'
import { describe, gauge } from '../handoff/read.js'
import { note } from '../reins.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh, Handler } from '../types.js' */

const SERVICES = ['agents', 'sessions', 'sessionController', 'sessionProjections', 'tokenMeter', 'workspaceRegistry']

const HANDOFF = {
  name: 'handoff',
  route: 'handoff.tool',
  description:
    'Continue this task in a fresh session. Call it only when invited or asked to, at a good stopping point.',
  parameters: {
    type: 'object',
    properties: { notes: { type: 'string', description: 'What is done, under way and next.' } },
  },
}

const HISTORY = {
  name: 'history',
  route: 'handoff.history',
  description: 'After a handoff: search the earlier sessions (query), or read one from a pointer (ref).',
  parameters: {
    type: 'object',
    properties: {
      query: { type: 'string' },
      ref: { type: 'string', description: 'Such as g1:42.' },
      offset: { type: 'integer' },
    },
  },
}

/** @param {Dsh} ctx @param {Reins} reins */
function serve(ctx, reins) {
  const holds = new Holds(ctx, reins)
  const handOverJobs = lendJobs(ctx)
  /** @param {string} session */
  const live = (session) => open(ctx, session)

  /** A step outlives the worker that asked for it, so the next worker's steps wait for it. */
  let latest = /** @type {Promise<unknown>} */ (Promise.resolve())
  /** @param {string} name @param {Handler} handler */
  const step = (name, handler) =>
    reins.handle(ctx, `handoff.${name}`, (params, signal) => {
      const done = latest.then(() => handler(params, signal))
      latest = done.catch(() => {})
      return done
    })

  reins.handle(ctx, 'handoff.gauge', async ({ session }) => gauge(ctx, await live(session)))
  reins.handle(ctx, 'handoff.describe', async ({ session }) => describe(ctx, await live(session)))
  reins.handle(ctx, 'handoff.hold', async ({ session, request }) => holds.request(await live(session), request))
  reins.handle(ctx, 'handoff.restore', ({ session }) => ctx.workspaceRegistry.unarchiveSession(session))

  step('begin', async ({ source }) => {
    const agent = await live(source)
    holds.of(agent).witnessed = true
    return describe(ctx, agent)
  })
  step('create', async ({ source, target, brief }, signal) => {
    const agent = await live(source)
    signal.throwIfAborted()
    holds.of(agent).leaving = true
    await create(ctx, agent, target, brief)
  })
  step('readBack', ({ target }) => readBack(ctx, target))
  step('abandon', async ({ source, target, owed }) => {
    const agent = await live(source)
    const hold = holds.of(agent)
    hold.leaving = false
    await ctx.workspaceRegistry.archiveSession(target).catch(() => {}) // Most often it was never created.
    if (!hold.witnessed) await requeue(ctx, agent, waitingIn(agent, hold.claimed, owed), hold.claimed)
  })
  step('place', async ({ source, target }) => place(ctx, source, target))
  step('schedules', ({ source, target }) => moveSchedules(ctx, source, target))
  step('carryOn', async ({ source, target, owed, goal, opening, wake }) => {
    const [from, to] = [await live(source), await live(target)]
    const hold = holds.of(from)
    hold.leaving = true
    handOverJobs(source, target)
    const first = opening.map((/** @type {Dsh} */ { id, text, fromUser }) => ({
      lane: 'next-turn',
      message: { ...note(text), id, ...(fromUser && { source: { kind: 'user' } }) },
    }))
    const waiting = waitingIn(from, hold.claimed, hold.witnessed ? null : owed)
    if (goal) takeGoal(ctx, from, to, goal)
    await deliver(ctx, to, [...first, ...waiting], wake)
    for (const { message } of waiting) from.inbox.remove(message.id)
    hold.claimed = []
    await ctx.sessions.flush(from.session)
  })
  step('retire', async ({ source, link }) => {
    const agent = await live(source)
    const retired = await retire(ctx, agent, { ...note(link.text), id: link.id })
    holds.of(agent).lingering = !retired
    return retired
  })

  reins.tool(ctx, HANDOFF)
  reins.tool(ctx, HISTORY)
  const description = { en: 'Go on in a fresh session', zh: '在新会话中继续' }
  reins.command(ctx, { name: 'handoff', route: 'handoff.command', description, hint: '[goal]' })
  reins.onWorker(ctx, () => reins.notify('handoff.recover'))
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  ctx.inject(SERVICES, (/** @type {Dsh} */ scope) => serve(scope, reins))
}
