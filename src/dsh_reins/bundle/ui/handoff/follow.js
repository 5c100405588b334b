/** Takes the page, and any half-typed message, along when the session on screen hands off. */
import { React } from '../kit/dsh.js'
import { call, onEvent } from '../kit/rpc.js'

/** @import { Dsh } from '../types.js' */

/** What is typed in each session that has been on screen. @type {Map<string, string>} */
const drafts = new Map()
/** Text that waits for a session's composer. @type {Map<string, string>} */
const carried = new Map()

/** @param {Dsh} ctx */
export function follow(ctx) {
  /** @returns {string | undefined} */
  const onScreen = () =>
    Object.values(ctx.sessions.list.getSnapshot().byId).find((/** @type {Dsh} */ row) => row.retainedBy?.mainView > 0)
      ?.id
  // DSH closes a session as soon as it is archived, which may be before we hear why.
  let last = onScreen()
  ctx.effect(() =>
    ctx.sessions.list.subscribe(() => {
      last = onScreen() ?? last
    }),
  )

  /** @param {{source: string, target: string} | null} moved */
  function go(moved) {
    if (!moved || moved.source !== last || moved.source === moved.target) return
    const draft = drafts.get(moved.source)
    if (draft) carried.set(moved.target, draft)
    last = moved.target
    ctx.uiWorkspace.openSession(moved.target)
  }

  async function catchUp() {
    const source = last
    if (source) go({ source, target: (await call('handoff.place', { session: source })).current })
  }

  ctx.effect(() => onEvent('handoff', go))
  for (const gap of ['connected', 'worker']) ctx.effect(() => onEvent(gap, () => catchUp().catch(console.error)))
}

/** Draws nothing. @param {Dsh} props */
export function DraftCarrier({ sessionId, useInput, inputActions }) {
  const draft = useInput((/** @type {Dsh} */ input) => input.draft)
  React.useEffect(() => {
    if (draft && !draft.startsWith('/handoff')) drafts.set(sessionId, draft)
    else drafts.delete(sessionId)
  }, [sessionId, draft])
  React.useEffect(() => {
    const text = carried.get(sessionId)
    if (carried.delete(sessionId) && !drafts.has(sessionId)) inputActions.setDraft(text)
  }, [sessionId, inputActions])
  return null
}
