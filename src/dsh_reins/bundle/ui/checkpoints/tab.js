/** The Changes tab: a chain's turns, newest first, then what others changed and what is not kept. */
import { Button, h, React } from '../kit/dsh.js'
import { Empty, whenLoaded } from '../kit/pieces.js'
import { useQuery } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { askToUndo } from './dialog.js'
import { countOf, Turn } from './turn.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @import { Listing } from './types.js' */

const FILES = 20
const MOST_FILES = 1000
const TURNS = 10

/** @param {{title: string, open?: boolean, rows: {path: string, about: string, button?: import('react').ReactNode}[]}} props */
function Paths({ title, open, rows }) {
  if (!rows.length) return null
  /** @param {(typeof rows)[number]} row */
  const draw = ({ path, about, button }) =>
    h(
      'li',
      { key: path, className: 'reins-row' },
      h('span', { className: 'reins-path reins-grow' }, path),
      h('span', { className: 'reins-muted' }, about),
      button,
    )
  return h('details', { open }, h('summary', null, title), h('ul', { className: 'reins-list' }, rows.map(draw)))
}

/** @param {{sessionId: string, useTabInfo: Dsh}} props */
export function Tab({ sessionId: session, useTabInfo }) {
  const t = useWords(WORDS)
  const [files, setFiles] = React.useState(FILES)
  const [count, setCount] = React.useState(TURNS)
  const options = { on: ['changes', 'turn-changes'], enabled: useTabInfo().tab.visible !== false }
  /** @type {ReturnType<typeof useQuery<Listing>>} */
  const query = useQuery('checkpoints.changes', { session, files }, options)
  React.useEffect(() => {
    window.addEventListener('focus', query.reload)
    return () => window.removeEventListener('focus', query.reload)
  }, [query.reload])
  // The old list stays while a longer one loads, so that the scroll position and the open diffs do too.
  const last = React.useRef({ session, data: query.data })
  if (query.data || last.current.session !== session) last.current = { session, data: query.data }

  /** @param {string} path */
  function undoButton(path) {
    const onClick = () => askToUndo(session, { what: 'others', paths: [path] })
    return h(Button, { size: 'sm', 'aria-label': t('undoFile', { path }), onClick }, t('undo'))
  }

  /** @param {Listing} listing */
  function draw({ turns, files: changed, others, not_kept: gaps }) {
    const isChain = turns.some((turn) => turn.generation > 1)
    const showMore = files < MOST_FILES ? () => setFiles(MOST_FILES) : undefined
    const onClick = () => askToUndo(session, { what: 'all' })
    const top = h(
      'div',
      { className: 'reins-row' },
      h('span', { className: 'reins-grow' }, changed ? countOf(t, changed) : t('allUndone')),
      h(Button, { size: 'sm', variant: 'outline', disabled: !changed, onClick }, t('undoAll')),
    )
    return h(
      React.Fragment,
      null,
      turns.length ? top : h(Empty, null, t('none')),
      h(Paths, {
        title: t('gaps', { n: gaps.length }),
        open: true,
        rows: gaps.map(({ path, why }) => ({ path, about: t(why) })),
      }),
      turns
        .slice(-count)
        .reverse()
        .map((turn) => h(Turn, { key: turn.time, session, turn, isChain, showMore })),
      turns.length > count && h(Button, { size: 'sm', onClick: () => setCount(count * 2) }, t('earlier')),
      h(Paths, {
        title: t('others', { n: others.length }),
        rows: others.map(({ path, session }) => ({
          path,
          about: t(session ? 'bySession' : 'byYou'),
          button: !session && undoButton(path),
        })),
      }),
    )
  }
  return h(
    'section',
    { className: 'reins-section reins-changes', 'aria-label': t('changes') },
    whenLoaded({ ...query, data: last.current.data }, draw),
  )
}
