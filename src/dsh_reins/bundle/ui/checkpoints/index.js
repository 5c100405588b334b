/** Undo: the Changes tab, its button in the header, and a line under each turn that changed files. */
import { fill, h } from '../kit/dsh.js'
import { addToHeader, HeaderButton } from '../kit/header.js'
import { call } from '../kit/rpc.js'
import { registerTab } from '../kit/tabs.js'
import { translator, useWords } from '../kit/words.js'
import { UndoDialog } from './dialog.js'
import { TAB } from './open.js'
import { useSummary } from './summary.js'
import { Tab } from './tab.js'
import { TurnTail } from './turn.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */

const ICON = 'CompareSplit'

/** @param {Dsh} ctx */
function addTab(ctx) {
  const say = translator(WORDS)
  const openTab = () => ctx.sidebarRight.openTab(TAB)
  registerTab(ctx, { id: TAB, order: 45, icon: ICON, title: () => say('changes'), description: () => say('about') })
  fill(ctx, { name: 'sidebar.right.pane.tab', key: TAB }, Tab)
  fill(ctx, { name: 'conversation.chat.turnTail', id: TAB, order: 100 }, ({ sessionId, turn }) =>
    h(TurnTail, { session: sessionId, number: turn.turn, openTab }),
  )
  addToHeader(ctx, 'changes', ({ sessionId }) => {
    const t = useWords(WORDS)
    const summary = useSummary(sessionId)
    const tone = summary?.turns.some((turn) => turn.lost) ? 'warn' : undefined
    return h(HeaderButton, {
      icon: ICON,
      label: t('changes'),
      count: summary?.files,
      hint: t('about'),
      tone,
      onClick: openTab,
    })
  })
}

/** DSH's menu of commands fails if a plugin adds one in the browser under a name that the host has. @param {Dsh} ctx */
function yieldToOtherUndo(ctx) {
  const contributions = ctx.commandUi.live?.contributions
  const check = () => contributions?.has('undo') && call('checkpoints.yield_name').catch(console.error)
  ctx.effect(() => {
    document.addEventListener('focusin', check)
    return () => document.removeEventListener('focusin', check)
  })
  void check()
}

/** @param {Dsh} ctx */
export function attach(ctx) {
  fill(ctx, { name: 'shell.overlay', id: TAB }, UndoDialog)
  ctx.inject(['sidebarRight', 'sidebarRightTabs'], addTab)
  ctx.inject(['commandUi'], yieldToOtherUndo)
}
