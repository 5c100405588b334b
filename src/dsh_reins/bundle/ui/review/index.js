/** Review: a tab beside each conversation, a button that opens it, and a summary on the Reins page. */
import { Button, fill, h, Icon, React, Tooltip } from '../kit/dsh.js'
import { Section, whenLoaded } from '../kit/pieces.js'
import { useQuery } from '../kit/rpc.js'
import { addSection } from '../kit/sections.js'
import { translator, useWords } from '../kit/words.js'
import { Decisions, Totals } from './decisions.js'
import { Tab } from './tab.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @import { Listed } from './decisions.js' */

const TAB = 'reins-review'

function Summary() {
  const t = useWords(WORDS)
  /** @type {ReturnType<typeof useQuery<Listed>>} */
  const query = useQuery('review.log', { only: 'refused', limit: 3 }, { everyMs: 3000 })
  /** @param {Listed} listed */
  const draw = ({ stats, rows }) =>
    h(
      React.Fragment,
      null,
      h(Totals, { stats }),
      rows.length > 0 && h('div', { className: 'reins-muted' }, t('latest')),
      rows.length > 0 && h(Decisions, { rows }),
    )
  return h(Section, { title: t('review') }, whenLoaded(query, draw))
}

/** @param {Dsh} ctx */
function addTab(ctx) {
  const say = translator(WORDS)
  const title = () => say('review')
  /** @param {{size?: number}} props */
  const icon = ({ size }) => h(Icon, { name: 'Checklist', size })
  const guide = [{ id: TAB, order: 50, title, description: () => say('about'), icon }]
  ctx.effect(() => ctx.sidebarRightTabs.register({ id: TAB, kind: TAB, title, guide }))
  fill(ctx, { name: 'sidebar.right.pane.tab', key: TAB }, Tab)
  fill(ctx, { name: 'conversation.session.header.utilities', id: TAB }, () => {
    const label = useWords(WORDS)('review')
    const onClick = () => ctx.sidebarRight.openTab(TAB)
    return h(Tooltip, { label }, h(Button, { size: 'sm', 'aria-label': label, icon: h(icon), onClick }))
  })
}

/** @param {Dsh} ctx */
export function attach(ctx) {
  addSection(ctx, { id: 'review', order: 10, Component: Summary })
  ctx.inject(['sidebarRight', 'sidebarRightTabs'], addTab)
}
