/** DSH's own composer. A session has one only while something retains it. */

/** @import { Dsh } from '../types.js' */

/** @param {Dsh} ctx @param {string} session */
const composerOf = (ctx, session) => ctx.get('conversation').input.shell(session)

/** After all that is typed there, wherever the caret is. @param {Dsh} ctx @param {string} session @param {string} text */
export function appendToDraft(ctx, session, text) {
  const { actions, projection, snapshot } = composerOf(ctx, session)
  const end = projection.detectText.length
  actions.insertText(snapshot.draft.trim() ? `\n\n${text}` : text, { ...actions.captureInsertion(), start: end, end })
}

/** Its text, its references and its attachments. @param {Dsh} ctx @param {string} source @param {string} target */
export function moveDraft(ctx, source, target) {
  const [from, to] = [composerOf(ctx, source), composerOf(ctx, target)]
  const { draft, attachmentIds, phase } = from.snapshot
  if (phase === 'submitting' || !to.addAttachments(attachmentIds)) return
  ctx.get('conversation').rebindDraftFiles(target, attachmentIds)
  for (const id of attachmentIds) from.removeAttachment(id)
  if (!draft) return
  if (to.snapshot.draft) appendToDraft(ctx, target, draft)
  else to.setDraft(from.draftSnapshot)
  from.setDraft('')
}
