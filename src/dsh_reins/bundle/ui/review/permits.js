/** The user's saved rules and allowances, each with its own way back. */
import { Button, h } from '../kit/dsh.js'
import { Failure } from '../kit/pieces.js'
import { call, useAction } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { Permit } from './types.js' */

/** @param {{permit: Permit}} props */
function PermitItem({ permit: { id, scope, where, text } }) {
  const t = useWords(WORDS)
  const action = useAction()
  const onClick = () => action.run(() => call('review.withdraw', { id }))
  const place = t(`in_${scope}`, { where: where.replace(/^session-(.{8}).*/, '$1') })
  return h(
    'li',
    { className: 'reins-permit' },
    h('div', null, h('div', null, t(text)), h('div', { className: 'reins-muted' }, place)),
    h(Button, { variant: 'outline', size: 'sm', disabled: action.busy, onClick }, t('withdraw')),
    h(Failure, { error: action.error }),
  )
}

/** @param {{permits: Permit[]}} props */
export function Permits({ permits }) {
  const title = useWords(WORDS)('permits')
  if (permits.length === 0) return null
  return h(
    'div',
    { className: 'reins-group', role: 'group', 'aria-label': title },
    h('div', { className: 'reins-muted' }, title),
    h(
      'ul',
      { className: 'reins-list' },
      permits.map((permit) => h(PermitItem, { key: permit.id, permit })),
    ),
  )
}
