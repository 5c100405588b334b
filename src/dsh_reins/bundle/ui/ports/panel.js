/** The inside of the modal: filters, then list and detail. It exists, and so scans, only while the modal is open. */
import { Button, h, Icon, Input, primitive, React } from '../kit/dsh.js'
import { Empty, whenLoaded } from '../kit/pieces.js'
import { call, useQuery } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { Detail } from './detail.js'
import { List, moved } from './list.js'
import { endpoint, select } from './select.js'
import { REFRESH_MS, useStop } from './stop.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @import { Filters, Listener, Origin, Panel } from './types.js' */

const Segments = primitive('SegmentedControl', ({ value, options, onChange, label }) =>
  h(
    'select',
    { value, 'aria-label': label, onChange: (/** @type {Dsh} */ event) => onChange(event.target.value) },
    options.map((/** @type {Dsh} */ option) => h('option', { key: option.value, ...option })),
  ),
)
const Checkbox = primitive('Checkbox', ({ checked, onChange, label }) =>
  h('label', null, h('input', { type: 'checkbox', checked, onChange: () => onChange(!checked) }), label),
)

/** @param {{folder: string, sessions: Record<string, Dsh>, jump: (origin: Origin) => void}} props */
export function Ports({ folder, sessions, jump }) {
  const t = useWords(WORDS)
  /** @type {ReturnType<typeof useQuery<Panel>>} */
  const query = useQuery('ports.panel', { folder }, { on: ['ports'], everyMs: REFRESH_MS })
  const [filters, setFilters] = React.useState(
    /** @type {Filters} */ ({ search: '', scope: 'development', starter: 'anyone', stoppable: false }),
  )
  const [choice, setChoice] = React.useState('')
  const stopping = useStop()
  /** @param {Partial<Filters>} change */
  const filter = (change) => setFilters({ ...filters, ...change })
  /** @param {Listener} listener */
  const choose = (listener) => setChoice(endpoint(listener))
  const { rows, beyond } = query.data ? select(query.data, filters) : { rows: [], beyond: 0 }
  const chosen = rows.find((listener) => endpoint(listener) === choice) ?? rows[0]

  /** @param {import('react').KeyboardEvent} event */
  function onSearchKey(event) {
    const next = event.key.startsWith('Arrow') && !event.nativeEvent.isComposing && moved(event.key, rows, chosen)
    if (!next) return
    event.preventDefault()
    choose(next)
  }

  /** @param {'scope' | 'starter'} name @param {[string, keyof typeof WORDS][]} options */
  const segments = (name, options) =>
    h(Segments, {
      id: `reins-ports-${name}`,
      label: t(name),
      value: filters[name],
      options: options.map(([value, label]) => ({ value, label: t(label) })),
      onChange: (/** @type {string} */ value) => filter({ [name]: value }),
    })

  const toolbar = h(
    'div',
    { className: 'reins-ports-toolbar' },
    h(Input, {
      className: 'reins-ports-search',
      icon: h(Icon, { name: 'Search' }),
      placeholder: t('search'),
      'aria-label': t('search'),
      'data-modal-autofocus': true,
      value: filters.search,
      onChange: (/** @type {Dsh} */ event) => filter({ search: event.target.value }),
      onKeyDown: onSearchKey,
    }),
    segments('scope', [
      ['development', 'dev'],
      ['all', 'all'],
    ]),
    segments('starter', [
      ['anyone', 'anyone'],
      ['agent', 'agent'],
      ['outside', 'outside'],
    ]),
    h(Checkbox, {
      label: t('stoppable'),
      checked: filters.stoppable,
      onChange: (/** @type {boolean} */ stoppable) => filter({ stoppable }),
    }),
    h(Button, {
      size: 'sm',
      icon: h(Icon, { name: 'Refresh' }),
      title: t('refresh'),
      'aria-label': t('refresh'),
      onClick: () => call('ports.panel', { folder, fresh: true }).then(query.reload, query.reload),
    }),
  )

  /** @param {Panel} panel */
  function body({ refusals }) {
    const more =
      beyond > 0 &&
      h(
        Button,
        { size: 'sm', className: 'reins-ports-more', onClick: () => filter({ scope: 'all' }) },
        t('more', { n: beyond }),
      )
    if (!chosen) {
      const filtered = filters.search || filters.stoppable || filters.starter !== 'anyone'
      return h('div', { className: 'reins-ports-nothing' }, h(Empty, null, t(filtered ? 'noMatch' : 'empty')), more)
    }
    const session = chosen.origin.top_session ?? ''
    const listed = sessions[session]
    return h(
      'div',
      { className: 'reins-ports-panes' },
      h('div', { className: 'reins-ports-list' }, h(List, { rows, chosen, choose }), more),
      h(Detail, {
        key: endpoint(chosen),
        listener: chosen,
        refusals,
        title: listed?.title || undefined,
        jump: listed && (() => jump(chosen.origin)),
        stop: ({ pid }) => stopping.ask(chosen.port, pid),
      }),
    )
  }

  const notice = query.data?.view.notice
  return h(
    'div',
    { className: 'reins-ports' },
    toolbar,
    notice && h('div', { className: 'reins-ports-notice', role: 'status', 'data-tone': 'warn' }, t(notice)),
    stopping.shown,
    whenLoaded(query, body),
  )
}
