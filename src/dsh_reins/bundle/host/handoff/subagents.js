/**
 * DSH lets only a subagent's parent message or stop it. So the successor acts for the parent, while the subagent works.
 * One that has ended stays ended: DSH runs nothing under an archived session.
 */
import { ancestry } from '../describe.js'
import { wrap } from '../reins.js'

/** @import { Dsh } from '../types.js' */

/** The loaded subagents under a session, at any depth. @param {Dsh} ctx @param {string} id @returns {Dsh[]} */
export const subagentsOf = (ctx, id) =>
  ctx.agents.list().filter((/** @type {Dsh} */ { session }) => ancestry(ctx, session).ancestors.includes(id))

/** The session's subagents that are still at work, inherited ones too. @param {Dsh} ctx @param {string} id @returns {Promise<Dsh[]>} */
export async function atWork(ctx, id) {
  const children = (await ctx.get('subagents')?.listChildren(id)) ?? []
  return children.filter((/** @type {Dsh} */ child) => ctx.agents.get(child.id))
}

/** Gives the function that passes one session's subagents to the next. @param {Dsh} ctx @returns {(source: string, target: string) => void} */
export function lendSubagents(ctx) {
  /** For each session that left subagents at work, the one that acts for it now. @type {Map<string, string>} */
  const heirs = new Map()
  /** @param {string} caller */
  const ownersFor = (caller) => [...heirs].filter(([, heir]) => heir === caller).map(([owner]) => owner)
  /** @param {Dsh} caller @param {string} child */
  function actor(caller, child) {
    const owner = ownersFor(caller.id).find((id) => subagentsOf(ctx, id).some((agent) => agent.id === child))
    return (owner && ctx.agents.get(owner)) ?? caller
  }

  ctx.inject(['subagents'], (/** @type {Dsh} */ scope) => {
    const { subagents } = scope
    wrap(scope, subagents, 'sendMessage', (call, [sender, child, ...rest]) =>
      call(actor(sender, child), child, ...rest),
    )
    wrap(scope, subagents, 'interrupt', (call, [child, by]) =>
      call(child, by.kind === 'ancestor' ? { ...by, agent: actor(by.agent, child) } : by),
    )
    for (const name of ['listChildren', 'listDescendants']) {
      wrap(scope, subagents, name, async (call, [caller, ...rest]) => {
        const inherited = await Promise.all(ownersFor(caller).map((owner) => call(owner, ...rest)))
        return [...inherited.flat().filter(({ id }) => ctx.agents.get(id)), ...(await call(caller, ...rest))]
      })
    }
  })

  return (source, target) => {
    for (const owner of [...ownersFor(source), source]) {
      if (subagentsOf(ctx, owner).length > 0) heirs.set(owner, target)
      else heirs.delete(owner)
    }
  }
}
