/** The review tab: one session's decisions, and what the user has allowed for it. */
import { Button, h, React } from '../kit/dsh.js'
import { Empty, whenLoaded } from '../kit/pieces.js'
import { useQuery } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { Decisions, Totals } from './decisions.js'
import { OpenCalls } from './open.js'
import { Permits } from './permits.js'
import { WORDS } from './words.js'

/** @import { Listed } from './types.js' */

const FILTERS = /** @type {const} */ (['all', 'reviewed', 'refused'])
const PAGE = 50
const MOST_ROWS = 1000

/** @param {{sessionId: string}} props */
export function Tab({ sessionId: session }) {
  const t = useWords(WORDS)
  const [{ only, limit }, setView] = React.useState({ only: 'all', limit: PAGE })
  /** @type {ReturnType<typeof useQuery<Listed>>} */
  const query = useQuery('review.log', { session, only, limit }, { on: ['review'] })
  // The old list stays while a longer or filtered one loads, so that the scroll position and the focus do too.
  const last = React.useRef({ session, data: query.data })
  if (query.data || last.current.session !== session) last.current = { session, data: query.data }

  /** @param {typeof FILTERS[number]} name */
  const filter = (name) => {
    const onClick = () => setView({ only: name, limit: PAGE })
    const chosen = name === only
    return h(Button, { size: 'sm', variant: chosen ? 'outline' : 'ghost', 'aria-pressed': chosen, onClick }, t(name))
  }
  const more = () => setView({ only, limit: Math.min(limit * 2, MOST_ROWS) })
  /** @param {Listed} listed */
  const draw = ({ stats, rows, offers, pending, questions, permits }) =>
    h(
      React.Fragment,
      null,
      h(Totals, { stats }),
      h(OpenCalls, { key: session, pending, questions }),
      h(Permits, { permits }),
      h('div', { className: 'reins-row', role: 'group', 'aria-label': t('show') }, ...FILTERS.map(filter)),
      rows.length > 0 ? h(Decisions, { rows, offers }) : h(Empty, null, t(stats.calls ? 'noneSuch' : 'none')),
      rows.length === limit &&
        (limit < MOST_ROWS ? h(Button, { size: 'sm', onClick: more }, t('more')) : h(Empty, null, t('rest'))),
    )
  return h(
    'section',
    { className: 'reins-section reins-review', 'aria-label': t('review') },
    whenLoaded({ ...query, data: last.current.data }, draw),
  )
}
