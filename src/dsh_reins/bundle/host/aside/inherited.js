/** An aside inherits its parent's whole log. This keeps DSH from copying, sending and drawing more of it than it must. */
import { ASIDE_PARENT, isAside, unwrap } from '../describe.js'
import { allOf, asKind, replacementIn, withoutDisplayData } from '../events.js'
import { wrap } from '../reins.js'
import { observe } from './log.js'

/** @import { Event } from '../events.js' */
/** @import { Dsh } from '../types.js' */

const WHOLE_EVENTS = 100
const FIRST_PAGE_TURNS = 20

/**
 * DSH walks a fork's seed several times before the first request, and over half of a log is token timings and data for
 * tool cards, which no model reads. Older events go without them.
 * @param {Event[]} events @returns {Event[]}
 */
export function lighten(events) {
  const recent = events.length - WHOLE_EVENTS
  // DSH requires a pruned result to match the one that it replaces, and measures the context from the last stream.
  const measured = events.findLast((event) => asKind('answer', event)?.measured)
  const whole = new Set([...events.flatMap(replacementIn), measured?.seq])
  return events.map((event) => (event.seq >= recent || whole.has(event.seq) ? event : withoutDisplayData(event)))
}

/**
 * A logged event never changes, and DSH adopts a seed without copying it when told so. `agents.create` does not pass
 * that option on. Adopting adds no mark where the inherited events end, and an empty seed brings none of its own.
 * @param {Dsh} ctx
 */
function shareSeeds(ctx) {
  wrap(ctx, ctx.sessions, 'prepare', (prepare, args) => {
    const [id, options] = args
    const isFork = options?.meta?.parentSession === ASIDE_PARENT && options.seed?.length && !options.eventState
    if (!isFork) return prepare(...args)
    const { header } = prepare(id, { ...options, seed: [], inheritedEventCount: 0 })
    return prepare(id, { ...options, meta: header, eventState: 'shared-frozen' })
  })
}

/** The page's first read of an aside has only its own turns. It loads the rest when the user unfolds it. @param {Dsh} ctx */
function openOnOwnTurns(ctx) {
  wrap(ctx, ctx.sessionController, 'follow', (follow, [request, ...rest]) => {
    const { parentSessionId, childSessionId } = request?.address ?? {}
    if (parentSessionId !== ASIDE_PARENT || !request.turnWindow) return follow(request, ...rest)
    return (async function* () {
      const turns = await observe(ctx, childSessionId, ({ events, inheritedEventCount }) =>
        allOf('turn-start', events.slice(inheritedEventCount)),
      )
      const turnWindow = { minMessages: 1, minTurns: Math.min(turns.length || 1, FIRST_PAGE_TURNS) }
      yield* follow({ ...request, turnWindow }, ...rest)
    })()
  })
}

/**
 * DSH adds a session's unsent log to each request, so an aside would send its parent's again: megabytes, ahead of the
 * question.
 * @param {Dsh} ctx
 */
function uploadNoLog(ctx) {
  const extensions = unwrap(ctx.deepseekLlmApiExtensions)
  wrap(ctx, extensions, 'prepare', (prepare, args) => {
    const { providers } = extensions
    const session = ctx.sessions.get(args[0]?.sessionId)
    if (!session || !isAside(session) || !(providers instanceof Map)) return prepare(...args)
    extensions.providers = new Map([...providers].filter(([field]) => field !== 'dsh_session_log'))
    try {
      return prepare(...args) // It reads them before its first wait.
    } finally {
      extensions.providers = providers
    }
  })
}

/** @param {Dsh} ctx */
export function spareInherited(ctx) {
  shareSeeds(ctx)
  ctx.inject(['sessionController'], openOnOwnTurns)
  ctx.inject(['deepseekLlmApiExtensions'], uploadNoLog)
}
