/** What asides add to DSH's conversation view: on each answer, under it, and in the session's header. */
import { h, Icon, React, Tooltip } from '../kit/dsh.js'
import { HeaderButton } from '../kit/header.js'
import { useWords } from '../kit/words.js'
import { GLYPH, IconButton, PanelContext, turnOfAnswer } from './controls.js'
import { SelectionButton, useMarks } from './marks.js'
import { useSteadySelection } from './selection.js'
import { chatOf, draft, useAsides, useUnlisted } from './state.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @import { Open } from './controls.js' */
/** @import { Aside } from './state.js' */

const CHIPS_OFFERED = 4

/** @param {Dsh} props */
export function AskAboutAnswer({ sessionId, messageId, useChat, open }) {
  const t = useWords(WORDS)
  const chat = useLatest(useChat)
  const onClick = () => open(sessionId, draft(sessionId, { turn: turnOfAnswer(chat.current, messageId)?.turn }))
  return h(IconButton, { icon: GLYPH, size: 17, label: t('askAnswer'), onClick })
}

/** @param {Dsh} props */
export function BringBack({ messageId, useChat }) {
  const t = useWords(WORDS)
  const panel = React.useContext(PanelContext)
  const chat = useLatest(useChat)
  if (!panel) return null
  const onClick = () => {
    const { blocks } = turnOfAnswer(chat.current, messageId).closing
    panel.bringBack(blocks.map((/** @type {Dsh} */ block) => (block.kind === 'text' ? block.text : '')).join(''))
  }
  return h(
    Tooltip,
    { label: t('bringBackWhy'), side: 'bottom', portal: true },
    h(
      'button',
      { type: 'button', className: 'reins-aside-back', onClick },
      h(Icon, { name: 'Download', size: 15 }),
      t('bringBack'),
    ),
  )
}

/** The chat for an event handler to read, without a redraw or a search at each token. @param {Dsh} useChat */
function useLatest(useChat) {
  const latest = React.useRef(/** @type {Dsh} */ (null))
  useChat((/** @type {Dsh} */ chat) => {
    latest.current = chat
  })
  return latest
}

/** @param {Dsh} props */
export function UnderAnswer({ sessionId, turn, open }) {
  const { data = [] } = useAsides(sessionId)
  const asides = data.filter((aside) => aside.parent === sessionId && aside.turn === turn.turn)
  return h(Chips, { sessionId, asides, open })
}

/** An empty session has no header and no answer. It offers the latest asides of all such sessions. @param {Dsh} props */
export function AboveEmptyComposer({ sessionId, useSession, open }) {
  const isEmpty = useSession((/** @type {Dsh} */ session) => session.blank)
  return isEmpty ? h(Unlisted, { sessionId, open }) : null
}

/** @param {{sessionId: string, open: Open}} props */
function Unlisted({ sessionId, open }) {
  const asides = useUnlisted().filter((aside) => !aside.archived)
  return h(Chips, { sessionId, asides: asides.slice(-CHIPS_OFFERED), open, docked: true })
}

/** @param {{sessionId: string, asides: Aside[], open: Open, docked?: boolean}} props */
function Chips({ sessionId, asides, open, docked }) {
  const t = useWords(WORDS)
  const here = asides.filter((aside) => !aside.archived)
  if (here.length === 0) return null
  const chips = here.map((aside) =>
    h(
      'button',
      { key: aside.id, type: 'button', title: aside.title, onClick: () => open(sessionId, chatOf(sessionId, aside)) },
      h(Icon, { name: GLYPH, size: 14 }),
      h('span', { className: 'reins-aside-line' }, aside.title),
    ),
  )
  return h(
    'div',
    { className: 'reins-aside-chips', 'data-docked': docked, role: 'group', 'aria-label': t('asides') },
    chips,
  )
}

/** It is on screen for as long as the main conversation is, so it carries the marks too. @param {Dsh} props */
export function InHeader({ sessionId, open }) {
  const t = useWords(WORDS)
  const { data } = useAsides(sessionId)
  const unlisted = useUnlisted()
  useMarks(sessionId, data, open)
  useSteadySelection()
  const count = data?.filter((aside) => !aside.archived).length
  const onClick = () => open(sessionId, data?.length || unlisted.length ? undefined : draft(sessionId))
  return h(
    React.Fragment,
    null,
    h(HeaderButton, { icon: GLYPH, label: t('asides'), hint: t('guide'), count, onClick }),
    h(SelectionButton, { session: sessionId, open }),
  )
}
