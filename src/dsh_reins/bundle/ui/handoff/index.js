/** Handoff: the editable preview, following the move, and a session's place in its chain. */
import { takeOverCommand } from '../kit/commands.js'
import { fill, h } from '../kit/dsh.js'
import { addToHeader } from '../kit/header.js'
import { handOffNow, restore } from './actions.js'
import { GenerationButton, Notice } from './chain.js'
import { DialogHost, showDialog } from './dialogs.js'
import { UnsentEdits } from './edits.js'
import { follow } from './follow.js'
import { PreviewDialog } from './preview.js'

/** @import { Dsh } from '../types.js' */

/** @param {Dsh} root */
export function attach(root) {
  fill(root, { name: 'shell.overlay', id: 'reins-handoff' }, DialogHost)
  root.inject(['uiWorkspace'], (/** @type {Dsh} */ ctx) => {
    follow(ctx)
    /** @param {string} session */
    const open = (session) => ctx.uiWorkspace.openSession(session)
    // The page answers at once, so that the command has left the composer before the session does.
    takeOverCommand(ctx, /^\/handoff(?:\s+(?!\s|--)(.*))?$/s, (session, goal) =>
      showDialog(PreviewDialog, { session, goal }),
    )
    takeOverCommand(ctx, /^\/handoff\s+--now(?:\s+(?!\s|--)(.*))?$/s, handOffNow)
    takeOverCommand(ctx, /^\/handoff\s+--restore$/, (session) => restore(session, open))

    addToHeader(ctx, 'handoff', ({ sessionId }) => h(GenerationButton, { sessionId, open }))
    fill(ctx, { name: 'conversation.chat.turnTail', id: 'reins-brief' }, ({ sessionId, turn }) =>
      turn.turn === 1 ? h(GenerationButton, { sessionId, open, opening: true }) : null,
    )
    fill(ctx, { name: 'conversation.input.dock', id: 'reins-handoff' }, ({ sessionId }) =>
      h(Notice, { sessionId, open }),
    )
    fill(ctx, { name: 'conversation.input.dock', id: 'reins-unsent-edits' }, ({ sessionId }) =>
      h(UnsentEdits, { ctx, sessionId }),
    )
  })
}
