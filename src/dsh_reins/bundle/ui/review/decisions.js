/** The totals and the list of decisions, which the tab and the Reins page share. */
import { Button, h } from '../kit/dsh.js'
import { Badge, Failure } from '../kit/pieces.js'
import { call, useAction } from '../kit/rpc.js'
import { formatTime, language, useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { ReactNode } from 'react' */
/** @import { Words } from '../types.js' */
/** @import { Listed, Offer, Row, Scope, Stats } from './types.js' */

/** @type {Scope[]} */
const SCOPES = ['session', 'project', 'all']

/** @param {number} milliseconds */
function duration(milliseconds) {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`
}

/** @param {{stats: Stats}} props */
export function Totals({ stats }) {
  const t = useWords(WORDS)
  /** @param {keyof typeof WORDS} label @param {number} count */
  const total = (label, count) =>
    h('div', { 'data-total': label }, h('dt', null, t(label)), h('dd', null, count.toLocaleString(language())))
  return h(
    'dl',
    { className: 'reins-totals' },
    total('calls', stats.calls),
    total('refused', stats.refused),
    total('made', stats.model_calls),
    total('saved', stats.model_calls_saved),
    total('tokens', stats.tokens),
  )
}

/** One call in a list. @param {{badges: ReactNode, tool: string, time: number, action: string, reason: Words, children?: ReactNode}} props */
export function CallItem({ badges, tool, time, action, reason, children }) {
  const t = useWords(WORDS)
  return h(
    'li',
    { className: 'reins-decision' },
    h(
      'div',
      { className: 'reins-row' },
      badges,
      h('span', { className: 'reins-grow' }, tool),
      h('time', { className: 'reins-muted' }, formatTime(time)),
    ),
    action && h('pre', { className: 'reins-code', tabIndex: action.length > 200 ? 0 : undefined }, action),
    h('div', { className: 'reins-reason' }, t(reason)),
    children,
  )
}

/** @param {{id: number, offer: Offer}} props */
function AllowKind({ id, offer }) {
  const t = useWords(WORDS)
  const action = useAction()
  const widest = SCOPES.findLastIndex((scope) => offer.held.includes(scope))
  /** @param {Scope} scope */
  const button = (scope) => {
    const onClick = () => action.run(() => call('review.allow', { id, scope }))
    return h(Button, { variant: 'outline', size: 'sm', disabled: action.busy, onClick }, t(`allow_${scope}`))
  }
  return h(
    'div',
    { className: 'reins-offer' },
    ...offer.permits.map((permit) => h('div', { className: 'reins-reason' }, t(permit))),
    h(
      'div',
      { className: 'reins-row' },
      widest >= 0 && h(Badge, { tone: 'ok' }, t(`held_${SCOPES[widest]}`)),
      ...SCOPES.slice(widest + 1).map(button),
    ),
    h(Failure, { error: action.error }),
  )
}

/** @param {Row} row */
function toneOf({ verdict, by }) {
  if (verdict === 'allow') return by === 'rules' ? 'ok' : 'info'
  return by === 'nobody' ? 'warn' : 'fail'
}

/** @param {{row: Row, offer?: Offer}} props */
function Decision({ row, offer }) {
  const t = useWords(WORDS)
  const badges = [
    h(Badge, { key: 'outcome', tone: toneOf(row) }, t(row.outcome)),
    row.widened_to && h(Badge, { key: 'widened', tone: 'warn', title: row.widened_to }, t('leftSandbox')),
  ]
  const tokens = row.tokens && t('tokensUsed', { count: row.tokens.toLocaleString(language()) })
  return h(
    CallItem,
    { ...row, badges, tool: row.subagent ? `${row.tool} · ${t('subagent')}` : row.tool },
    h('div', { className: 'reins-muted' }, [row.rule, duration(row.milliseconds), tokens].filter(Boolean).join(' · ')),
    offer && h(AllowKind, { id: row.id, offer }),
  )
}

/** @param {{rows: Row[], offers?: Listed['offers']}} props */
export const Decisions = ({ rows, offers = {} }) =>
  h(
    'ul',
    { className: 'reins-list reins-decisions' },
    rows.map((row) => h(Decision, { key: row.id, row, offer: offers[row.id] })),
  )
