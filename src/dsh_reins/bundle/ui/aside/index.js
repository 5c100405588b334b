/** Asides: side conversations in DSH's right sidebar. */
import { takeOverCommand } from '../kit/commands.js'
import { fill, h, Icon, React } from '../kit/dsh.js'
import { addToHeader } from '../kit/header.js'
import { registerTab } from '../kit/tabs.js'
import { translator, useWords } from '../kit/words.js'
import { GLYPH, TAB } from './controls.js'
import { AboveEmptyComposer, AskAboutAnswer, BringBack, InHeader, UnderAnswer } from './entries.js'
import { Panel } from './panel.js'
import { selected } from './quotes.js'
import { draft, isAsideId, show } from './state.js'
import { drawQuotes, FoldedConversation, TRANSCRIPT_SLOT } from './transcript.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @import { Open } from './controls.js' */

const t = translator(WORDS)
/** One of the few keys that DSH lets a page have on every system. */
const KEY = { code: 'Period', modifiers: ['primary', 'shift'] }
const SYSTEMS = ['web', 'desktop'].flatMap((app) => ['macos', 'windows', 'linux'].map((system) => `${app}:${system}`))

const Title = () => h(React.Fragment, null, h(Icon, { name: GLYPH }), useWords(WORDS)('asides'))

/** @param {Dsh} ctx @param {Open} open */
function addPanel(ctx, open) {
  const title = () => t('asides')
  registerTab(ctx, { id: TAB, commandId: 'reins.aside', order: 50, icon: GLYPH, title, description: () => t('guide') })
  const children = { [TRANSCRIPT_SLOT]: { kind: 'single', scope: 'session' } }
  fill(ctx, { name: 'sidebar.right.pane.tab', key: TAB, children }, (tab) => h(Panel, { ctx, open, tab }))
  fill(ctx, { name: 'sidebar.right.pane.tab.title', key: TAB }, Title)
  fill(ctx, { name: TRANSCRIPT_SLOT }, FoldedConversation)
  // The panel has its own composer, which stays put while the first question makes the session.
  const select = (/** @type {Dsh} */ { sessionId }) => (isAsideId(sessionId) ? {} : null)
  fill(ctx, { name: 'conversation.composer', priority: -20, select }, () => null)
}

/** @param {Dsh} ctx @param {Open} open */
function addEntries(ctx, open) {
  /** Subagents and asides have no asides. @param {import('react').FC<any>} Entry */
  const topLevel = (Entry) => (/** @type {Dsh} */ props) =>
    props.useSession((/** @type {Dsh} */ session) => Boolean(session.subagent)) ? null : h(Entry, { ...props, open })
  const actions = 'conversation.chat.assistant-actions'
  fill(ctx, { name: actions, id: 'reins-aside', order: 50 }, topLevel(AskAboutAnswer))
  fill(ctx, { name: actions, id: 'reins-bring-back', order: 50 }, BringBack)
  fill(ctx, { name: 'conversation.chat.turnTail', id: 'reins-asides', order: 90 }, topLevel(UnderAnswer))
  fill(ctx, { name: 'conversation.input.dock', id: 'reins-asides' }, topLevel(AboveEmptyComposer))
  addToHeader(ctx, 'asides', topLevel(InHeader))
}

/** @param {Dsh} ctx @param {Open} open */
function addShortcut(ctx, open) {
  function resolve() {
    const session = ctx.sidebarRight.commandTarget(document.body)?.sessionId
    if (!session) return { status: 'blocked', reason: t('noSession') }
    return { status: 'handled', run: () => open(session, draft(session, selected(session)?.about)) }
  }
  const defaults = Object.fromEntries(SYSTEMS.map((system) => [system, KEY]))
  const shortcut = { id: 'reins.aside', label: () => t('fresh'), aliases: ['btw'], defaults, resolve }
  ctx.effect(() => ctx.shortcuts.register({ ...shortcut, regions: ['page', 'editable'], modals: [] }))
}

/** @param {Dsh} root */
export function attach(root) {
  root.inject(['uiConversation'], drawQuotes)
  root.inject(['sidebarRight', 'sidebarRightTabs'], (/** @type {Dsh} */ ctx) => {
    /** @type {Open} */
    function open(session, chat) {
      ctx.sidebarRight.openTab(TAB)
      if (chat) chat.wantsFocus = true
      show(session, chat)
    }
    addPanel(ctx, open)
    addEntries(ctx, open)
    takeOverCommand(ctx, /^\/btw(?:\s+(.*))?$/s, (session, question) => {
      const chat = draft(session)
      if (question) chat.send(question)
      setTimeout(() => open(session, chat)) // The question leaves first: laying out a long conversation takes a while.
    })
    ctx.inject(['shortcuts'], (/** @type {Dsh} */ scope) => addShortcut(scope, open))
  })
}
