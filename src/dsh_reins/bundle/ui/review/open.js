/** The calls that are not settled: those under review now, and those whose question the user missed. */
import { Button, h, React } from '../kit/dsh.js'
import { Badge, Failure } from '../kit/pieces.js'
import { call, useAction } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { CallItem } from './decisions.js'
import { WORDS } from './words.js'

/** @import { Words } from '../types.js' */
/** @import { Listed, Question } from './types.js' */

/** @param {Question & {onSaid: (words: Words) => void}} props */
function Missed({ id, state, question, onSaid }) {
  const t = useWords(WORDS)
  const action = useAction()
  /** @param {'approve' | 'dismiss'} name */
  const button = (name) => {
    const onClick = () => action.run(() => call(`review.${name}`, { id }).then(onSaid))
    return h(Button, { variant: 'outline', size: 'sm', disabled: action.busy, onClick }, t(name))
  }
  const isOpen = state === 'missed'
  const badges = h(Badge, { tone: isOpen ? 'warn' : 'plain' }, t(isOpen ? 'missed' : 'dismissed'))
  return h(
    CallItem,
    { ...question, time: question.time * 1000, badges },
    h('div', { className: 'reins-row' }, button('approve'), isOpen && button('dismiss')),
    h(Failure, { error: action.error }),
  )
}

/** @param {Pick<Listed, 'pending' | 'questions'>} props */
export function OpenCalls({ pending, questions }) {
  const t = useWords(WORDS)
  const [said, onSaid] = React.useState(/** @type {Words | undefined} */ (undefined))
  /** @param {string} action */
  const isAsked = (action) => questions.some((each) => each.state === 'waiting' && each.question.action === action)
  const items = [
    ...pending.map((each) => {
      const badges = h(Badge, { tone: 'info' }, t(isAsked(each.action) ? 'asking' : 'reviewing'))
      return h(CallItem, { key: `pending ${each.time}`, ...each, badges })
    }),
    ...questions
      .filter(({ state }) => state === 'missed' || state === 'dismissed')
      .map((each) => h(Missed, { key: each.id, ...each, onSaid })),
  ]
  return h(
    React.Fragment,
    null,
    items.length > 0 && h('ul', { className: 'reins-list', 'aria-label': t('open') }, items),
    said && h('p', { className: 'reins-muted', role: 'status' }, t(said)),
  )
}
