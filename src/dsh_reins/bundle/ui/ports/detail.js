/** Everything known about the chosen listener, and what can be done with it. */
import { Button, h, Icon, React } from '../kit/dsh.js'
import { Badge, CopyButton } from '../kit/pieces.js'
import { useQuery } from '../kit/rpc.js'
import { formatTime, useWords } from '../kit/words.js'
import { Level } from './list.js'
import { endpoint, urlOf } from './select.js'
import { WORDS } from './words.js'

/** @import { Holder, Listener, Panel } from './types.js' */
/** @typedef {[keyof typeof WORDS, string | number | false | null | undefined]} Fact */

/** @param {{facts: Fact[]}} props */
function Facts({ facts }) {
  const t = useWords(WORDS)
  const pairs = facts.map(
    ([name, value]) => value && h(React.Fragment, { key: name }, h('dt', null, t(name)), h('dd', null, value)),
  )
  return pairs.some(Boolean) ? h('dl', null, pairs) : null
}

/**
 * @param {{
 *   listener: Listener, refusals: Panel['refusals'], title?: string, jump?: () => void,
 *   stop: (holder: Holder) => void,
 * }} props `title` and `jump` are given when DSH lists the listener's session.
 */
export function Detail({ listener, refusals, title, jump, stop }) {
  const t = useWords(WORDS)
  const { origin, owner, processes, exposed } = listener
  /** @type {{data?: string}} */
  const { data: named } = useQuery('ports.title', { title }, { enabled: Boolean(title) })
  const at = origin.call && t('callAt', { tool: origin.tool ?? '', turn: origin.turn ?? '?', step: origin.step ?? '?' })
  /** @type {Fact[]} */
  const from = [
    ['request', origin.request],
    ['session', (title && named) || origin.top_session],
    ['subagent', origin.session !== origin.top_session && origin.session],
    ['call', at && `${at} · ${origin.call}`],
    ['job', owner?.kind === 'job' && owner.id],
    ['terminal', origin.terminal],
  ]
  /** @type {Fact[]} */
  const place = [
    ['folder', listener.project],
    ['cwd', processes[0]?.cwd !== listener.project && processes[0]?.cwd],
    ['started', listener.started && formatTime(listener.started * 1000)],
  ]
  const text = [
    `${endpoint(listener)} (${t(exposed ? 'exposed' : 'local')})`,
    ...processes.map(({ pid, command }) => `PID ${pid}: ${command}`),
    `${t('origin')}: ${t(origin.level)} · ${t(origin.evidence)}`,
    ...[...from, ...place].filter(([, value]) => value).map(([name, value]) => `${t(name)}: ${value}`),
  ].join('\n')

  /** @param {string} name @param {string} label @param {() => unknown} onClick */
  const action = (name, label, onClick) =>
    h(Button, { variant: 'outline', size: 'sm', icon: h(Icon, { name, size: 14 }), onClick }, label)

  /** @param {Holder} holder @param {number} index */
  function process(holder, index) {
    const [before, refusal] = [processes[index - 1], refusals[holder.pid]]
    const sameOwner = holder.owner && holder.owner.id === before?.owner?.id
    const onClick = () => stop(holder)
    const label = t(`stop_${holder.owner?.kind ?? 'process'}`)
    return h(
      'div',
      { key: holder.pid, className: 'reins-ports-process' },
      h(
        'div',
        { className: 'reins-row' },
        h(
          'span',
          { className: 'reins-grow' },
          holder.program,
          h('span', { className: 'reins-ports-small' }, ` PID ${holder.pid}`),
        ),
        !refusal &&
          !sameOwner &&
          h(Button, { variant: 'outline', size: 'sm', className: 'reins-ports-stop', onClick }, label),
      ),
      holder.command && holder.command !== before?.command && h('pre', { className: 'reins-code' }, holder.command),
      refusal && h('p', { className: 'reins-muted' }, t(refusal)),
    )
  }

  return h(
    'section',
    { className: 'reins-ports-detail', 'aria-label': t('details') },
    h(
      'div',
      { className: 'reins-row' },
      h('h3', null, endpoint(listener)),
      h(Badge, { tone: exposed ? 'warn' : 'plain' }, t(exposed ? 'exposed' : 'local')),
    ),
    h(
      'div',
      { className: 'reins-row' },
      action('RightUp', t('open'), () => window.open(urlOf(listener), '_blank', 'noopener,noreferrer')),
      h(CopyButton, { text, label: t('copy') }),
      jump && action('NewChat', t('jump'), jump),
    ),
    h('h4', null, t('origin'), h(Level, { level: origin.level })),
    h('p', { className: 'reins-muted' }, t(origin.evidence)),
    h(Facts, { facts: from }),
    processes.length > 0 &&
      h('h4', null, processes.length > 1 ? t('processes', { n: processes.length }) : t('process')),
    processes.map(process),
    h(Facts, { facts: place }),
  )
}
