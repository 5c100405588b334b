/** Each part's health, and the remedy for each fault. */
import { Button, h, Icon, React } from '../kit/dsh.js'
import { Badge, Section, whenLoaded } from '../kit/pieces.js'
import { useQuery } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { Check } from '../types.js' */

/** @param {{check: Check}} props */
function Row({ check }) {
  const t = useWords(WORDS)
  return h(
    'li',
    { className: 'reins-check', 'data-check': check.id },
    h('span', null, t(check.title)),
    h(
      'div',
      null,
      h('div', { className: 'reins-muted' }, t(check.detail)),
      check.remedy && h('div', { className: 'reins-remedy' }, t(check.remedy)),
    ),
    h(Badge, { tone: check.state }, t(check.state)),
  )
}

/** One line, unless something is wrong. */
export function Health() {
  const t = useWords(WORDS)
  /** @type {ReturnType<typeof useQuery<Check[]>>} */
  const query = useQuery('reins.health', {}, { on: ['plugins'] })
  const icon = h(Icon, { name: 'Refresh', size: 14 })
  /** @param {Check[]} checks */
  const list = (checks) => h('ul', { className: 'reins-list' }, ...checks.map((check) => h(Row, { check })))
  /** @param {Check[]} checks */
  function draw(checks) {
    const well = checks.filter((check) => check.state === 'ok')
    const unwell = checks.filter((check) => check.state !== 'ok')
    const summary = t(unwell.length ? 'othersWell' : 'allWell', { n: well.length })
    return h(
      React.Fragment,
      null,
      unwell.length > 0 && list(unwell),
      h('details', { className: 'reins-fold' }, h('summary', null, summary), list(well)),
    )
  }
  return h(
    Section,
    { title: t('health'), actions: h(Button, { size: 'sm', icon, onClick: query.reload }, t('refresh')) },
    whenLoaded(query, draw),
  )
}
