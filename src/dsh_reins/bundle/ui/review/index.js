/** Review: a tab beside each conversation, a button that opens it, and a summary on the Reins page. */
import { fill, h, React } from '../kit/dsh.js'
import { addToHeader, HeaderButton } from '../kit/header.js'
import { Section, whenLoaded } from '../kit/pieces.js'
import { useQuery } from '../kit/rpc.js'
import { addSection } from '../kit/sections.js'
import { registerTab } from '../kit/tabs.js'
import { translator, useWords } from '../kit/words.js'
import { Decisions, Totals } from './decisions.js'
import { Permits } from './permits.js'
import { Tab } from './tab.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @import { Listed } from './types.js' */

const TAB = 'reins-review'

function Summary() {
  const t = useWords(WORDS)
  /** @type {ReturnType<typeof useQuery<Listed>>} */
  const query = useQuery('review.log', { only: 'refused', limit: 3 }, { on: ['review'], everyMs: 10_000 })
  /** @param {Listed} listed */
  const draw = ({ stats, rows, permits }) =>
    h(
      React.Fragment,
      null,
      h(Totals, { stats }),
      h(Permits, { permits }),
      rows.length > 0 && h('div', { className: 'reins-muted' }, t('latest')),
      rows.length > 0 && h(Decisions, { rows }),
    )
  return h(Section, { title: t('review') }, whenLoaded(query, draw))
}

/** @param {Dsh} ctx */
function addTab(ctx) {
  const say = translator(WORDS)
  registerTab(ctx, {
    id: TAB,
    order: 50,
    icon: 'Checklist',
    title: () => say('review'),
    description: () => say('about'),
  })
  fill(ctx, { name: 'sidebar.right.pane.tab', key: TAB }, Tab)
  addToHeader(ctx, 'review', () => {
    const t = useWords(WORDS)
    const onClick = () => ctx.sidebarRight.openTab(TAB)
    return h(HeaderButton, { icon: 'Checklist', label: t('review'), hint: t('about'), onClick })
  })
}

/** @param {Dsh} ctx */
export function attach(ctx) {
  addSection(ctx, { id: 'review', order: 10, Component: Summary })
  ctx.inject(['sidebarRight', 'sidebarRightTabs'], addTab)
}
