/** Takes the page, and any half-written message, along when the session on screen hands off. */
import { moveDraft } from '../kit/composer.js'
import { call, onEvent } from '../kit/rpc.js'
import { save, saved } from '../kit/saved.js'

/** @import { Dsh } from '../types.js' */

const LAST_SHOWN = 'handoff.v1.shown'

/** @param {Dsh} ctx */
export function follow(ctx) {
  const rows = () => ctx.sessions.list.getSnapshot().byId
  /** @returns {Dsh} */
  const onScreen = () => Object.values(rows()).find((/** @type {Dsh} */ row) => row.retainedBy?.mainView > 0)
  /** @param {string} session */
  const retain = (session) => ctx.sessions.retain(session, { source: 'reins' })

  // DSH closes a session as soon as it is archived, which may be before we hear why, and drops its attachments.
  // So we hold on to the last one shown.
  /** @type {string | undefined} */
  let last
  /** @type {Dsh} */
  let held
  function watch() {
    const session = onScreen()?.id
    if (!session || session === last) return
    last = session
    save(LAST_SHOWN, session)
    const before = held
    held = retain(session)
    before?.release()
  }

  /** @param {string} source @param {string} target */
  async function go(source, target) {
    if (!rows()[target]) await ctx.sessions.refresh()
    const from = retain(source)
    try {
      ctx.uiWorkspace.openSession(target)
      moveDraft(ctx, source, target)
    } finally {
      from.release()
    }
  }

  /** For a handoff that this page did not hear of. @param {string | undefined} source @param {() => boolean} wanted */
  async function catchUp(source, wanted) {
    if (!source) return
    const { current } = await call('handoff.place', { session: source })
    if (current !== source && wanted()) await go(source, current)
  }

  // A reopened page finds its session archived, and shows nothing or a new one.
  const before = saved(LAST_SHOWN)
  catchUp(before, () => !onScreen() || onScreen().blank || onScreen().id === before).catch(console.error)
  ctx.effect(() => {
    const stop = ctx.sessions.list.subscribe(() => queueMicrotask(watch))
    watch()
    return () => {
      stop()
      held?.release()
    }
  })
  ctx.effect(() =>
    onEvent('handoff', (moved) => {
      if (moved && moved.source === last) go(moved.source, moved.target).catch(console.error)
    }),
  )
  function afterGap() {
    const source = last
    catchUp(source, () => last === source).catch(console.error)
  }
  for (const gap of ['connected', 'worker']) ctx.effect(() => onEvent(gap, afterGap))
}
