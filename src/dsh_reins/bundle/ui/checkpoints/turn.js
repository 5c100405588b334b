/** A turn's changes: as a line under the turn in the chat, and whole in the tab. */
import { Button, h, Icon } from '../kit/dsh.js'
import { Badge } from '../kit/pieces.js'
import { formatTime, useWords } from '../kit/words.js'
import { askToUndo } from './dialog.js'
import { File } from './file.js'
import { useSummary } from './summary.js'
import { WORDS } from './words.js'

/** @import { ChangingCall, ChangingTurn, Choice } from './types.js' */

/** @param {ReturnType<typeof useWords<typeof WORDS>>} t @param {number} n */
export const countOf = (t, n) => t(n === 1 ? 'file' : 'files', { n })

/** Undo, or the way back from it. @param {{session: string, turn: ChangingTurn}} props */
function TurnButton({ session, turn }) {
  const t = useWords(WORDS)
  const look = { size: 'sm', variant: 'outline' }
  if (turn.kind !== 'call') {
    const onClick = () => askToUndo(session, { what: 'call', call: turn.calls[0]?.call })
    return turn.undone ? null : h(Button, { ...look, onClick }, t('reverse'))
  }
  if (turn.undone) {
    const onClick = () => askToUndo(session, { what: 'call', call: turn.undo })
    return h(Button, { ...look, 'aria-label': t('redoTurn', { n: turn.turn }), onClick }, t('redo'))
  }
  const onClick = () => askToUndo(session, { what: 'turn', turn: turn.turn, session: turn.session })
  return h(Button, { ...look, 'aria-label': t('undoTurn', { n: turn.turn }), onClick }, t('undo'))
}

/** @param {{session: string, number: number, openTab: () => void}} props */
export function TurnTail({ session, number, openTab }) {
  const t = useWords(WORDS)
  const turns = useSummary(session)?.turns ?? []
  const turn = turns.find((each) => each.kind === 'call' && each.session === session && each.turn === number)
  if (!turn) return null
  return h(
    'div',
    { className: 'reins-row reins-turn-tail' },
    h(
      Button,
      { size: 'sm', icon: h(Icon, { name: 'CompareSplit', size: 14 }), onClick: openTab },
      countOf(t, turn.files),
    ),
    turn.undone && h(Badge, null, t('undone')),
    h(TurnButton, { session, turn }),
    turn.lost > 0 && h(Badge, { tone: 'warn' }, t('lostFiles', { n: turn.lost })),
  )
}

/** @param {{session: string, turn: ChangingTurn, call: ChangingCall, showMore?: () => void}} props */
function Call({ session, turn, call, showMore }) {
  const t = useWords(WORDS)
  /** @type {Choice} */
  const choice = { what: 'call', call: call.call, turn: turn.turn, session: turn.session }
  const isCall = turn.kind === 'call'
  const onClick = () => askToUndo(session, choice)
  /** @param {string} path */
  const undoOf = (path) => (isCall ? () => askToUndo(session, { ...choice, paths: [path] }) : undefined)
  return h(
    'li',
    null,
    isCall &&
      h(
        'div',
        { className: 'reins-row reins-changing-call' },
        h('span', { className: 'reins-muted' }, call.tool),
        h('code', { className: 'reins-grow', title: call.action }, call.action),
        call.subagent && h(Badge, null, t('subagent')),
        turn.calls.length > 1 && h(Button, { size: 'sm', disabled: call.undone, onClick }, t('undoCall')),
      ),
    call.files.map((file) => h(File, { key: file.first, file, undo: undoOf(file.path) })),
    call.files.some((file) => file.in_doubt) && h('div', { className: 'reins-muted' }, t('inDoubt')),
    call.more > 0 &&
      h(
        Button,
        { size: 'sm', disabled: !showMore, onClick: showMore },
        t(showMore ? 'more' : 'andMore', { n: call.more }),
      ),
  )
}

/** @param {{session: string, turn: ChangingTurn, isChain: boolean, showMore?: () => void}} props */
export function Turn({ session, turn, isChain, showMore }) {
  const t = useWords(WORDS)
  const isCall = turn.kind === 'call'
  const headings = /** @type {const} */ ({
    call: isChain ? 'generation' : 'turn',
    undo: 'undoHeading',
    redo: 'redoHeading',
  })
  const heading = t(headings[turn.kind], { n: turn.turn, g: turn.generation })
  const about = isCall ? turn.request : formatTime(turn.time * 1000)
  return h(
    'section',
    { className: 'reins-changing-turn', 'aria-label': heading },
    h(
      'div',
      { className: 'reins-row' },
      h('h2', null, heading),
      h('span', { className: 'reins-muted reins-grow', title: about }, about),
      turn.undone && h(Badge, null, t(isCall ? 'undone' : 'reversed')),
      h(TurnButton, { session, turn }),
    ),
    h(
      'ul',
      { className: 'reins-list' },
      turn.calls.map((call) => h(Call, { key: call.time, session, turn, call, showMore })),
    ),
  )
}
