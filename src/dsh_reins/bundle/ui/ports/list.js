/** The grouped list. It is one tab stop, and the arrow keys move the choice. */
import { h, React } from '../kit/dsh.js'
import { Badge } from '../kit/pieces.js'
import { useWords } from '../kit/words.js'
import { Toolchain } from './icons.js'
import { age, endpoint, GROUPS } from './select.js'
import { WORDS } from './words.js'

/** @import { Listener } from './types.js' */

/** @param {Listener} listener */
const idOf = (listener) => `reins-port-${endpoint(listener)}`

/** @param {{level: Listener['origin']['level']}} props */
export function Level({ level }) {
  return h(Badge, { tone: level === 'verified' ? 'ok' : 'plain' }, useWords(WORDS)(level))
}

/** @param {{listener: Listener, chosen: boolean, choose: (listener: Listener) => void}} props */
function Row({ listener, chosen, choose }) {
  const t = useWords(WORDS)
  const { port, address, program, project, started, origin, exposed } = listener
  const facts = [address, project.split(/[\\/]/).at(-1), started && age(started)].filter(Boolean)
  return h(
    'div',
    {
      id: idOf(listener),
      className: 'reins-ports-row',
      role: 'option',
      'aria-selected': chosen,
      onClick: () => choose(listener),
    },
    h(Toolchain, { name: listener.toolchain }),
    h(
      'div',
      { className: 'reins-grow' },
      h('div', { className: 'reins-ports-line' }, h('b', null, port), ' ', program || t('hidden')),
      h('div', { className: 'reins-ports-line reins-ports-small' }, facts.join(' · ')),
    ),
    exposed && h(Badge, { tone: 'warn', title: t('exposed') }, t('network')),
    origin.level !== 'none' && h(Level, { level: origin.level }),
  )
}

/** The row that a key moves the choice to. @param {string} key @param {Listener[]} rows @param {Listener} chosen */
export function moved(key, rows, chosen) {
  const at = rows.indexOf(chosen)
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[key]
  return to === undefined ? undefined : (rows[to] ?? chosen)
}

/** @param {{rows: Listener[], chosen: Listener, choose: (listener: Listener) => void}} props */
export function List({ rows, chosen, choose }) {
  const t = useWords(WORDS)
  const active = idOf(chosen)
  React.useEffect(() => void document.getElementById(active)?.scrollIntoView({ block: 'nearest' }), [active])
  /** @param {import('react').KeyboardEvent} event */
  function onKeyDown(event) {
    const next = moved(event.key, rows, chosen)
    if (!next) return
    event.preventDefault()
    choose(next)
  }
  const groups = GROUPS.map((group) => {
    const members = rows.filter((listener) => listener.group === group)
    return (
      members.length > 0 &&
      h(
        'div',
        { key: group, role: 'group', 'aria-label': t(group) },
        h('div', { className: 'reins-ports-group', 'aria-hidden': true }, t(group), h('span', null, members.length)),
        members.map((listener) => h(Row, { key: idOf(listener), listener, chosen: listener === chosen, choose })),
      )
    )
  })
  return h(
    'div',
    { role: 'listbox', tabIndex: 0, 'aria-label': t('listeners'), 'aria-activedescendant': active, onKeyDown },
    groups,
  )
}
