/** Handoff: the editable preview, following the move, and a session's place in its chain. */
import { fill, h } from '../kit/dsh.js'
import { addToHeader } from '../kit/header.js'
import { GenerationButton, MovedOn } from './chain.js'
import { DraftCarrier, follow } from './follow.js'
import { PreviewHost, previewInstead } from './preview.js'

/** @import { Dsh } from '../types.js' */

/** @param {Dsh} root */
export function attach(root) {
  fill(root, { name: 'shell.overlay', id: 'reins-handoff' }, PreviewHost)
  previewInstead(root)
  root.inject(['uiWorkspace'], (/** @type {Dsh} */ ctx) => {
    follow(ctx)
    /** @param {string} session */
    const open = (session) => ctx.uiWorkspace.openSession(session)
    addToHeader(ctx, 'handoff', ({ sessionId }) => h(GenerationButton, { sessionId, open }))
    fill(ctx, { name: 'conversation.chat.turnTail', id: 'reins-brief' }, ({ sessionId, turn }) =>
      turn.turn === 1 ? h(GenerationButton, { sessionId, open, opening: true }) : null,
    )
    fill(ctx, { name: 'conversation.input.dock', id: 'reins-moved-on' }, ({ sessionId }) =>
      h(MovedOn, { sessionId, open }),
    )
    fill(ctx, { name: 'conversation.input.dock', id: 'reins-draft' }, DraftCarrier)
  })
}
