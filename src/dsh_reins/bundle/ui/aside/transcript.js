/** An aside in DSH's own conversation view, with what it inherited folded away. */
import { fill, h, Icon, React } from '../kit/dsh.js'
import { useWords } from '../kit/words.js'
import { PanelContext } from './controls.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */

export const TRANSCRIPT_SLOT = 'reins.aside.transcript'
/** Every aside's header names this as its parent (host/describe.js). */
const NO_PARENT = 'reins-asides'

const QUOTE = 'reins-quote'
/** As aside/prompt.py writes it. */
const LEADING_QUOTE = /^(?:>.*\n)+\n/

/** DSH shows a user's message as plain text, so a quote at its start would be a raw `>`. @param {Dsh} ctx */
export function drawQuotes(ctx) {
  /** @param {string} text @param {number} from */
  function match(text, from) {
    const [quote] = (from === 0 && LEADING_QUOTE.exec(text)) || []
    return quote ? { id: QUOTE, start: 0, end: quote.length, data: {} } : undefined
  }
  ctx.effect(() => ctx.uiConversation.userText.register({ id: QUOTE, order: 5, match }))
  fill(ctx, { name: 'conversation.user.text.node', key: QUOTE }, ({ raw }) => {
    const text = raw.trimEnd().replace(/^> ?/gm, '')
    // What DSH would mask in a message stays masked in its quote.
    /** @type {{id: string, start: number, end: number}[]} */
    const parts = ctx.uiConversation.userText.createEvaluator()({ text, facts: {} })
    const shown = parts.map(({ id, start, end }) => (id === 'secret' ? '••••••' : text.slice(start, end)))
    return h('blockquote', { className: 'reins-aside-quoted' }, shown.join(''))
  })
}

/** The panel redraws at each key typed in its composer, and DSH's view need not. */
export const Transcript = React.memo(Held)

/** @param {{ctx: Dsh, aside: string, tab: Dsh}} props `tab` holds the props of the panel's slot. */
function Held({ ctx, aside, tab }) {
  const [session, setSession] = React.useState()
  React.useEffect(() => {
    const address = { parentSessionId: NO_PARENT, childSessionId: aside, mode: 'one-shot' }
    const held = ctx.sessions.retain(address, { source: 'reins' })
    setSession(held)
    return () => held.release()
  }, [ctx, aside])
  return h(
    'div',
    { className: 'reins-aside-transcript' },
    session && h(tab.SessionProvider, { session }, tab.renderSlot(TRANSCRIPT_SLOT, { ctx })),
  )
}

/**
 * DSH's view has no option for this. Rows are siblings in order, and some belong to no turn, so hide all that come
 * before the aside's first.
 * @param {string} session @param {number} first
 */
function foldingRule(session, first) {
  const own = `[data-chat-turn="${first}"]`
  const rows = `[data-conversation-session="${CSS.escape(session)}"] [data-slot="conversation.chat.flow"]`
  return `${rows} > [data-chat-flow-key]:not(${own}, ${own} ~ *) { display: none }`
}

/** @param {Dsh} props */
const ChatOnly = ({ renderSlot }) => renderSlot('conversation.session', { view: 'chat' })

/** Fills TRANSCRIPT_SLOT, where the session is the aside. @param {Dsh} props */
export function FoldedConversation({ ctx, sessionId, useChat, renderFactorySlot }) {
  const t = useWords(WORDS)
  const inherited = React.useContext(PanelContext)?.inherited ?? 0
  const [open, setOpen] = React.useState(false)
  // A long aside opens on a later page of its own turns, with nothing inherited in view.
  const first = useChat((/** @type {Dsh} */ chat) => chat.timeline.turnOrder[0] ?? 0)
  const reached = first <= inherited + 1
  function toggle() {
    if (first > inherited) void ctx.sessions.binding(sessionId).session.loadOlder()
    setOpen(!open)
  }
  const folded = reached && !open
  const content = { variant: 'embedded', phase: 'active', hero: false }
  return h(
    'div',
    { className: 'reins-aside-conversation', 'data-folded': folded || undefined },
    folded && inherited > 0 && first <= inherited && h('style', null, foldingRule(sessionId, inherited + 1)),
    inherited > 0 &&
      reached &&
      h(
        'button',
        { type: 'button', className: 'reins-aside-fold', 'aria-expanded': open, onClick: toggle },
        t(open ? 'hideInherited' : 'showInherited'),
        h(Icon, { name: open ? 'ChevronUp' : 'ChevronDown', size: 12 }),
      ),
    renderFactorySlot('conversation.content', content, { slots: { views: ChatOnly } }),
  )
}
