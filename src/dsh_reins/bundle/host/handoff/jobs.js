/** DSH lets only a job's owner read or stop it, and has no way to change the owner. So its successor acts for it. */
import { wrap } from '../reins.js'

/** @import { Dsh } from '../types.js' */

/** Where each of the job service's methods takes the calling session. */
const CALLER_AT = { get: 1, read: 1, readAt: 2, kill: 1, wait: 2, remove: 1 }

/** @param {Dsh} job */
export const isRunning = (job) => job.status === 'running' || job.status === 'stopping'

/** Gives the function that passes one session's jobs to the next. @param {Dsh} ctx @returns {(source: string, target: string) => void} */
export function lendJobs(ctx) {
  /** @type {Map<string, {owner: string, heir: string}>} */
  const lent = new Map()

  ctx.inject(['jobs'], (/** @type {Dsh} */ scope) => {
    const { jobs } = scope
    for (const [name, at] of Object.entries(CALLER_AT)) {
      wrap(scope, jobs, name, (call, args) => {
        const loan = lent.get(args[0])
        return call(...(loan && loan.heir === args[at] ? args.with(at, loan.owner) : args))
      })
    }
    wrap(scope, jobs, 'list', (call, [caller]) => {
      const owners = new Set([...lent.values()].filter(({ heir }) => heir === caller).map(({ owner }) => owner))
      const inherited = [...owners].flatMap((owner) => call(owner)).filter(({ id }) => lent.get(id)?.heir === caller)
      return [...inherited, ...call(caller)]
    })
    // The page lists a session's jobs again only on an event that names it as the owner.
    jobs.events.subscribe({ owners: 'all' }, (/** @type {Dsh} */ { type, job }) => {
      const loan = lent.get(job?.id)
      if (!loan || type === 'progress') return
      if (type === 'removed') lent.delete(job.id)
      jobs.emit?.({ type: 'progress', job: { ...job, owner: loan.heir } })
    })
  })

  return (source, target) => {
    for (const { id, owner } of ctx.get('jobs')?.list(source) ?? []) if (owner) lent.set(id, { owner, heir: target })
  }
}
