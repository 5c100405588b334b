/** Going to one tool call in DSH's conversation view. */

/** @import { Dsh } from '../types.js' */

const PATIENCE_MS = 10_000
/** DSH unfolds rows and puts back its own scroll position over several frames. */
const STEADY_MS = 600
const POLL_MS = 50
const MARK = 'data-reins-marked'

/**
 * Opens the session, loads it as far back as the call, unfolds the call, scrolls to it and marks it.
 * @param {Dsh} ctx @param {string} session @param {{call: string, seq: number}} place `seq` is its event in the log.
 */
export async function revealCall(ctx, session, { call, seq }) {
  ctx.get('uiWorkspace').openSession(session)
  await ctx.sessions.using(session, { source: 'reins' }, async (/** @type {Dsh} */ held) =>
    (await held.ready).session.loadThrough(seq),
  )
  const selector = `[data-conversation-session="${CSS.escape(session)}"] [data-chat-call-id="${CSS.escape(call)}"]`
  let deadline = Date.now() + PATIENCE_MS
  while (Date.now() < deadline) {
    const row = document.querySelector(selector)
    if (row && show(row)) deadline = Math.min(deadline, Date.now() + STEADY_MS)
    await new Promise((resolve) => setTimeout(resolve, POLL_MS))
  }
}

/** Whether the row was unfolded already. @param {Element} row */
function show(row) {
  for (const other of document.querySelectorAll(`[${MARK}]`)) other.toggleAttribute(MARK, other === row)
  row.setAttribute(MARK, '')
  // The browser's own search sends this event. DSH unfolds for it, and stops following the conversation's end.
  row.dispatchEvent(new Event('beforematch', { bubbles: true }))
  row.scrollIntoView({ block: 'center' })
  return !row.closest('[hidden]')
}
