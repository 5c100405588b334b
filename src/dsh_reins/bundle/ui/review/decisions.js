/** The totals and the list of decisions, which the tab and the Reins page share. */
import { Button, h, React } from '../kit/dsh.js'
import { Badge, Failure } from '../kit/pieces.js'
import { call, useAction } from '../kit/rpc.js'
import { formatTime, language, translator, useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { Words } from '../types.js' */
/** @typedef {{command?: string, tool?: string, unconfined?: boolean}} Rule */
/** @typedef {{calls: number, refused: number, model_calls: number, model_calls_saved: number}} Stats */
/**
 * @typedef {{id: number, time: number, subagent: boolean, tool: string, action: string, verdict: string, by: string,
 *   outcome: Words, rule: string, reason: Words, milliseconds: number, kind: Rule[]}} Row
 */
/** @typedef {{stats: Stats, rows: Row[], allowed: {rules: Rule[], paths: string[]}}} Listed */

/** @param {Rule} rule */
export function nameOf({ command, tool, unconfined }) {
  const rule = command ?? tool ?? ''
  return unconfined ? translator(WORDS)('unconfined', { rule }) : rule
}

/** @param {number} milliseconds */
const duration = (milliseconds) =>
  milliseconds < 1000
    ? `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`
    : `${(milliseconds / 1000).toFixed(1)} s`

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
  )
}

/** @param {{row: Row, allowed: Rule[]}} props */
function AllowKind({ row, allowed }) {
  const t = useWords(WORDS)
  const action = useAction()
  const [saved, setSaved] = React.useState(false)
  const forSession = row.kind.every((rule) => allowed.some((other) => nameOf(other) === nameOf(rule)))
  /** @param {'session' | 'always'} scope */
  const button = (scope) => {
    const allow = () => call('review.allow', { id: row.id, scope }).then(() => setSaved(scope === 'always'))
    const onClick = () => action.run(allow)
    return h(Button, { variant: 'outline', size: 'sm', disabled: action.busy, onClick }, t(scope))
  }
  return h(
    'div',
    { className: 'reins-row reins-kind' },
    h('span', { className: 'reins-muted' }, t('kind')),
    ...row.kind.map((rule) => h('code', null, nameOf(rule))),
    h(
      'span',
      { className: 'reins-row' },
      saved || (forSession ? h(Badge, { tone: 'ok' }, t('sessionDone')) : button('session')),
      saved ? h(Badge, { tone: 'ok' }, t('alwaysDone')) : button('always'),
    ),
    h(Failure, { error: action.error }),
  )
}

/** @param {{row: Row, allowed?: Rule[]}} props */
function Decision({ row, allowed }) {
  const t = useWords(WORDS)
  const refused = row.by === 'nobody' ? 'warn' : 'fail'
  const passed = row.by === 'rules' ? 'ok' : 'info'
  return h(
    'li',
    { className: 'reins-decision', 'data-verdict': row.verdict },
    h(
      'div',
      { className: 'reins-row' },
      h(Badge, { tone: row.verdict === 'allow' ? passed : refused }, t(row.outcome)),
      h('span', { className: 'reins-grow' }, row.tool, row.subagent && ` · ${t('subagent')}`),
      h('time', { className: 'reins-muted' }, formatTime(row.time)),
    ),
    row.action && h('pre', { className: 'reins-code', tabIndex: row.action.length > 200 ? 0 : undefined }, row.action),
    h('div', { className: 'reins-reason' }, t(row.reason)),
    h('div', { className: 'reins-muted' }, `${row.rule} · ${duration(row.milliseconds)}`),
    allowed && row.kind.length > 0 && h(AllowKind, { row, allowed }),
  )
}

/** With `allowed`, the session's own rules, a reviewed call offers to allow its kind. @param {{rows: Row[], allowed?: Rule[]}} props */
export const Decisions = ({ rows, allowed }) =>
  h(
    'ul',
    { className: 'reins-list' },
    rows.map((row) => h(Decision, { key: row.id, row, allowed })),
  )
