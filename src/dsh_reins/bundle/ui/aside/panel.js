/** The Asides tab of DSH's right sidebar: the list, or one aside. */
import { appendToDraft } from '../kit/composer.js'
import { Button, h, Icon, React } from '../kit/dsh.js'
import { Failure, whenLoaded } from '../kit/pieces.js'
import { language, useWords } from '../kit/words.js'
import { Composer } from './composer.js'
import { GLYPH, IconButton, PanelContext, useActionIn } from './controls.js'
import { Managed } from './manage.js'
import { chatOf, draft, show, useAsides, useShown, useUnlisted } from './state.js'
import { Transcript } from './transcript.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @import { Open } from './controls.js' */
/** @import { Manager } from './manage.js' */
/** @import { Aside, Chat } from './state.js' */

/** @param {{title: string, lines: string[], children?: import('react').ReactNode}} props */
const Welcome = ({ title, lines, children }) =>
  h(
    'div',
    { className: 'reins-aside-welcome' },
    h(Icon, { name: GLYPH, size: 28 }),
    h('h3', null, title),
    ...lines.map((line) => h('p', null, line)),
    children,
  )

/** @param {{manager: Manager, asides: Aside[], unlisted: Aside[], open: Open}} props */
function List({ manager, asides, unlisted, open }) {
  const t = useWords(WORDS)
  const { session } = manager
  /** @param {Aside} aside */
  function row(aside) {
    const time = new Date(aside.created * 1000).toLocaleString(language(), { dateStyle: 'medium', timeStyle: 'short' })
    const details = [
      time,
      aside.parent !== session && asides.includes(aside) && t('earlier'),
      aside.quote && `“${aside.quote.slice(0, 200)}”`,
    ]
    const button = h(
      'button',
      { type: 'button', className: 'reins-aside-entry', onClick: () => open(session, chatOf(session, aside)) },
      h('span', { className: 'reins-aside-line' }, aside.title),
      h('span', { className: 'reins-aside-line reins-aside-caption' }, details.filter(Boolean).join(' · ')),
    )
    return h('li', { key: aside.id }, h(Managed, { manager, aside }, button))
  }
  const active = asides.filter((one) => !one.archived).toReversed()
  const others = unlisted.filter((one) => !one.archived).toReversed()
  const archived = [...unlisted, ...asides].filter((one) => one.archived).toReversed()
  /** @param {'archived' | 'unlisted'} title @param {Aside[]} rows */
  const folded = (title, rows) =>
    rows.length > 0 &&
    h(
      'details',
      { open: title === 'unlisted' && active.length === 0 },
      h('summary', null, t(title, { n: rows.length }), h(Icon, { name: 'ChevronDown', size: 12 })),
      h('ul', null, rows.map(row)),
    )
  const fresh = h(Button, { variant: 'outline', size: 'sm', onClick: () => open(session, draft(session)) }, t('fresh'))
  return h(
    'div',
    { className: 'reins-aside-list' },
    active.length ? h('ul', null, active.map(row)) : h(Welcome, { title: t('none'), lines: [t('howTo')] }, fresh),
    folded('unlisted', others),
    folded('archived', archived),
  )
}

/** Before the session exists. @param {{chat: Chat}} props */
function Opening({ chat }) {
  const t = useWords(WORDS)
  if (chat.sending.length === 0) {
    return h(Welcome, { title: t('intro'), lines: [t(chat.about.turn ? 'seesSome' : 'seesAll'), t('harmless')] })
  }
  return h('div', { className: 'reins-aside-echo', role: 'status' }, ...chat.sending.map((text) => h('p', null, text)))
}

/** Adds to whatever the main composer holds. @param {Dsh} ctx @param {Dsh} tab */
function useBringBack(ctx, { sessionId, useTabInfo }) {
  const covering = useTabInfo().sidebar.fullscreen
  return React.useCallback(
    (/** @type {string} */ text) => {
      appendToDraft(ctx, sessionId, text)
      if (covering) ctx.sidebarRight.toggleExpanded()
      const composer = `[data-conversation-session="${CSS.escape(sessionId)}"] [contenteditable=true]`
      requestAnimationFrame(() => /** @type {HTMLElement | null} */ (document.querySelector(composer))?.focus())
    },
    [ctx, sessionId, covering],
  )
}

/** @param {{ctx: Dsh, open: Open, tab: Dsh}} props `tab` holds the slot's props, whose session is the main one. */
export function Panel({ ctx, open, tab }) {
  const t = useWords(WORDS)
  const session = tab.sessionId
  const listing = useAsides(session)
  const unlisted = useUnlisted().filter(({ parent }) => parent !== session)
  const known = [...(listing.data ?? []), ...unlisted]
  const chat = useShown(session, known)
  const aside = known.find(({ id }) => id === chat?.aside?.id) ?? chat?.aside
  const action = useActionIn(chat ?? session)
  const manager = { ctx, session, run: action.run }
  const bringBack = useBringBack(ctx, tab)
  const inherited = aside?.turn ?? 0
  const shared = React.useMemo(() => ({ inherited, bringBack }), [inherited, bringBack])

  const name = aside?.title ?? t(chat ? 'fresh' : 'all')
  const heading = h('h2', { className: 'reins-aside-line', title: name }, name)
  let body = whenLoaded(listing, (asides) => h(List, { manager, asides, unlisted, open }))
  if (chat) body = aside ? h(Transcript, { key: aside.id, ctx, aside: aside.id, tab }) : h(Opening, { chat })
  return h(
    'section',
    { className: 'reins-aside', 'aria-label': t('asides') },
    h(
      'header',
      null,
      // One button in both states, so that going back leaves the focus somewhere useful.
      h(IconButton, { icon: chat ? 'ChevronLeft' : 'FlatList', label: t('all'), onClick: () => show(session) }),
      aside ? h(Managed, { key: aside.id, manager, aside }, heading) : heading,
      h(IconButton, { icon: 'NewChat', label: t('fresh'), onClick: () => open(session, draft(session)) }),
    ),
    h(Failure, { error: action.error }),
    h(PanelContext.Provider, { value: shared }, body),
    chat && h(Composer, { chat }),
  )
}
