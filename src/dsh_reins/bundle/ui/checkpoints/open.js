/** The way to a session's Changes tab, for any screen. */

/** @import { Dsh } from '../types.js' */

export const TAB = 'reins-changes'
const TRIES = 40
const RETRY_MS = 50

/** DSH opens a tab only once the session is on screen. @param {Dsh} ctx @param {string} session */
export async function openChanges(ctx, session) {
  const isShown = () => ctx.get('sessions').list.getSnapshot().byId[session]?.retainedBy?.mainView > 0
  await ctx.get('uiWorkspace')?.openSession(session)
  for (let tries = 1; ; tries += 1) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
    try {
      if (isShown() || tries >= TRIES) return void ctx.get('sidebarRight').openTab(TAB)
    } catch (error) {
      if (tries >= TRIES) throw error
    }
  }
}
