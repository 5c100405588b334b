/** Handoff: the two tools, `/handoff`, and the calls of dsh/host/handoff.py. Only DSH Web has the services for it. */
import { gauge } from '../handoff/gauge.js'
import { Holds } from '../handoff/holds.js'
import { stepsFor } from '../handoff/steps.js'
import { open } from '../reins.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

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
  reins.handle(ctx, 'handoff.gauge', async ({ session }) => gauge(ctx, await open(ctx, session)))
  reins.handle(ctx, 'handoff.hold', async ({ session, request }) => holds.request(await open(ctx, session), request))
  /** @param {string} name @param {(agent: Dsh) => unknown} act */
  const ifLoaded = (name, act) =>
    reins.handle(ctx, `handoff.${name}`, ({ session }) => {
      const agent = ctx.agents.get(session)
      return agent ? act(agent) : {}
    })
  ifLoaded('activity', (agent) => ({
    running: agent.status === 'running',
    requested: Boolean(holds.of(agent).wanted?.request),
  }))
  ifLoaded('withdraw', (agent) => holds.withdraw(agent))
  ifLoaded('stop', (agent) => agent.cancel({ kind: 'user' }, { keepInbox: true }))
  reins.handle(ctx, 'handoff.restore', ({ session }) => ctx.workspaceRegistry.unarchiveSession(session))

  /** Each source's last step. A step outlives the worker that asked for it, so the next worker's wait for it. @type {Map<string, Promise<unknown>>} */
  const latest = new Map()
  for (const [name, step] of Object.entries(stepsFor(ctx, holds))) {
    reins.handle(ctx, `handoff.${name}`, (params, signal) => {
      const { source } = params
      const done = Promise.resolve(latest.get(source)).then(() => step(params, signal))
      const forget = () => latest.get(source) === settled && latest.delete(source)
      /** @type {Promise<unknown>} */
      const settled = done.then(forget, forget)
      latest.set(source, settled)
      return done
    })
  }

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
