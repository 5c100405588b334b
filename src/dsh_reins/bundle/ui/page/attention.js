/** What needs the user: the list on the Reins page, its count in the sidebar, and a stopped run's line in its chat. */
import { Button, h, Icon, React } from '../kit/dsh.js'
import { Badge, Failure, Section, whenLoaded } from '../kit/pieces.js'
import { call, useAction, useQuery } from '../kit/rpc.js'
import { formatTime, useWords } from '../kit/words.js'
import { AnswerForm } from './answer.js'
import { WORDS } from './words.js'

/** @import { Dsh, Words } from '../types.js' */
/** @import { Action, Item, Kind, Listed } from './types.js' */

/** Only a terminal command or another DSH changes the list without an event. */
const POLL_MS = 15_000
/** @type {Kind[]} */
const FAULTS = ['error', 'interrupted', 'changes']

/** @returns {ReturnType<typeof useQuery<Listed>>} */
const useAttention = () => useQuery('unattended.attention', {}, { on: ['attention'], everyMs: POLL_MS })

/** @param {{item: Item, onDone: (said?: Words) => void, children?: import('react').ReactNode}} props */
function Actions({ item, onDone, children }) {
  const t = useWords(WORDS)
  const { busy, error, run } = useAction()
  /** @param {Action} action @param {number} place */
  const button = ({ label, route, params }, place) => {
    const onClick = () => run(async () => onDone(await call(route, params)))
    const variant = place === 0 && item.actions.length > 1 ? 'primary' : 'outline'
    return h(Button, { size: 'sm', variant, disabled: busy, onClick }, t(label))
  }
  return h(
    React.Fragment,
    null,
    h('div', { className: 'reins-row' }, ...item.actions.map(button), children),
    h(Failure, { error }),
  )
}

/** @param {{ctx: Dsh, item: Item, onDone: (said?: Words) => void}} props */
function Row({ ctx, item, onDone }) {
  const t = useWords(WORDS)
  const open = () => ctx.get('uiWorkspace').openSession(item.session)
  const actions = h(Actions, { item, onDone }, item.session && h(Button, { size: 'sm', onClick: open }, t('open')))
  const said = h('div', { className: 'reins-said' }, t(item.text))
  return h(
    'li',
    { className: 'reins-item', 'data-kind': item.kind },
    h(
      'div',
      { className: 'reins-row' },
      h(Badge, { tone: FAULTS.includes(item.kind) ? 'fail' : 'warn' }, t(item.kind)),
      h('span', { className: 'reins-grow reins-title' }, item.title),
      item.time > 0 && h('span', { className: 'reins-muted' }, formatTime(item.time * 1000)),
    ),
    item.questions.length > 0 ? h(AnswerForm, { item, onDone }, actions) : h(React.Fragment, null, said, actions),
  )
}

/** @param {{ctx: Dsh}} props */
export function Attention({ ctx }) {
  const t = useWords(WORDS)
  const query = useAttention()
  const [said, setSaid] = React.useState(/** @type {Words | undefined} */ (undefined))
  /** @param {Words} [result] */
  function onDone(result) {
    setSaid(result?.en ? result : undefined)
    query.reload()
  }
  /** @param {Item[]} items */
  const list = (items) =>
    h(
      'ul',
      { className: 'reins-list' },
      items.map((item) => h(Row, { key: item.id, ctx, item, onDone })),
    )
  /** @param {Listed} listed */
  const draw = ({ attention, dismissed }) =>
    h(
      React.Fragment,
      null,
      said && h('div', { className: 'reins-muted', role: 'status' }, t(said)),
      attention.length > 0 ? list(attention) : h('div', { className: 'reins-muted' }, t('nothing')),
      dismissed.length > 0 &&
        h(
          'details',
          { className: 'reins-fold' },
          h('summary', null, t('dismissed', { n: dismissed.length })),
          list(dismissed),
        ),
    )
  return h(Section, { title: t('needsYou') }, whenLoaded(query, draw))
}

/** @param {{size?: number}} props */
export function SidebarIcon({ size }) {
  const count = useAttention().data?.attention.length
  const badge = count ? h('span', { className: 'reins-count' }, count > 99 ? '99+' : count) : null
  return h('span', { className: 'reins-glyph' }, h(Icon, { name: 'Shield', size }), badge)
}

/** @param {{sessionId: string}} props */
export function StoppedRun({ sessionId }) {
  const t = useWords(WORDS)
  const { data, reload } = useAttention()
  const item = data?.attention.find(
    ({ session, actions }) => session === sessionId && actions[0]?.route === 'unattended.resume',
  )
  if (!item) return null
  return h(
    'div',
    { className: 'reins-stopped', role: 'status' },
    h('span', { className: 'reins-grow' }, t(item.text)),
    h(Actions, { item, onDone: reload }),
  )
}
