/** The Reins page: what needs the user, recent sessions, health, and whatever sections the other screens add. */
import { fill, h } from '../kit/dsh.js'
import { Contained } from '../kit/pieces.js'
import { addSection, useSections } from '../kit/sections.js'
import { useWords } from '../kit/words.js'
import { AlertSettings, followAlerts, reportPresence } from './alerts.js'
import { Attention, SidebarIcon, StoppedRun } from './attention.js'
import { Health } from './health.js'
import { Notices, NoticeToast } from './notices.js'
import { Sessions } from './sessions.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */

function Page() {
  const t = useWords(WORDS)
  return h(
    'div',
    { className: 'reins-page' },
    h('header', null, h('h1', null, 'Reins'), h('p', { className: 'reins-muted' }, t('intro'))),
    useSections().map(({ id, Component }) => h(Contained, { key: id }, h(Component))),
  )
}

/** @param {Dsh} ctx */
export function attach(ctx) {
  addSection(ctx, { id: 'attention', order: -20, Component: () => h(Attention, { ctx }) })
  addSection(ctx, { id: 'sessions', order: -10, Component: () => h(Sessions, { ctx }) })
  addSection(ctx, { id: 'alerts', order: 5, Component: AlertSettings })
  addSection(ctx, { id: 'health', order: 0, Component: Health })
  addSection(ctx, { id: 'notices', order: 100, Component: Notices })
  fill(ctx, { name: 'main', key: 'reins' }, Page)
  fill(ctx, { name: 'sidebar.panellist', id: 'reins', order: 50, label: () => 'Reins' }, SidebarIcon)
  fill(ctx, { name: 'conversation.input.dock', id: 'reins-stopped' }, StoppedRun)
  fill(ctx, { name: 'plugins.bundle.config', key: 'dsh-reins' }, Health)
  fill(ctx, { name: 'shell.overlay', id: 'reins-notice' }, NoticeToast)
  followAlerts(ctx)
  reportPresence(ctx)
}
