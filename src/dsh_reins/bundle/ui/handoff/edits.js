/** An edit of a brief, from the first key until it has reached the next session. */
import { appendToDraft } from '../kit/composer.js'
import { React } from '../kit/dsh.js'
import { call } from '../kit/rpc.js'
import { save, saved } from '../kit/saved.js'
import { useWords } from '../kit/words.js'
import { usePlace } from './chain.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @typedef {{preview: import('./preview.js').Preview, text: string, goal: string}} Edit */

/** An edit is kept, however the dialog closes, until it is sent or the user starts over. @param {string} session */
export const editKey = (session) => `handoff.v1.edit.${session}`

/** @param {string} source @param {(text: string) => void} deliver */
async function settle(source, deliver) {
  const edit = /** @type {Edit | undefined} */ (saved(editKey(source)))
  if (!edit) return
  const { preview, text: brief, goal } = edit
  const unsent = await call('handoff.unsent', { session: source, original: preview.body, brief, goal })
  if (unsent === null || !saved(editKey(source))) return
  if (unsent) deliver(unsent)
  save(editKey(source))
}

/**
 * Draws nothing. What an earlier session left without goes into this one's composer, for the user to send or delete.
 * @param {{ctx: Dsh, sessionId: string}} props
 */
export function UnsentEdits({ ctx, sessionId }) {
  const heading = useWords(WORDS)('unsentEdit')
  const place = usePlace(sessionId)
  React.useEffect(() => {
    if (place?.current !== sessionId) return
    for (const { session } of place.chain) {
      if (session === sessionId) continue
      settle(session, (text) => appendToDraft(ctx, sessionId, `${heading}\n${text}`)).catch(console.error)
    }
  }, [ctx, sessionId, place, heading])
  return null
}
