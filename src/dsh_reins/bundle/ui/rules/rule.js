/** One rule: its words, its source, what it sends to review, and what can be done to it. */
import { Button, h, Input, React } from '../kit/dsh.js'
import { Badge, Failure } from '../kit/pieces.js'
import { call, useAction } from '../kit/rpc.js'
import { formatTime, useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { Words } from '../types.js' */

/**
 * rules/views.py's Row.
 * @typedef {object} Row
 * @property {string} id
 * @property {string} text
 * @property {'always' | 'task' | 'period'} scope
 * @property {{time: number} | null} source
 * @property {Words} origin
 * @property {string} context
 * @property {Words[]} reviews
 * @property {boolean} left_out
 * @property {Words | null} ended
 */

/** @param {{label: string, submit: string, initial?: string, send: (text: string) => Promise<unknown>, cancel?: () => void}} props */
export function RuleForm({ label, submit, initial = '', send, cancel }) {
  const t = useWords(WORDS)
  const [text, setText] = React.useState(initial)
  const action = useAction()
  /** @param {import('react').FormEvent} event */
  function onSubmit(event) {
    event.preventDefault()
    void action.run(() => send(text).then(() => setText('')))
  }
  /** @param {import('react').ChangeEvent<HTMLInputElement>} event */
  const onChange = (event) => setText(event.target.value)
  /** Esc leaves the edit, and not the whole panel. @param {import('react').KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key !== 'Escape' || !cancel || event.nativeEvent.isComposing) return
    event.preventDefault()
    event.stopPropagation()
    cancel()
  }
  return h(
    'form',
    { className: 'reins-rules-form', onSubmit, onKeyDown },
    h(
      'div',
      { className: 'reins-row' },
      h(Input, { value: text, onChange, 'aria-label': label, placeholder: label, autoFocus: Boolean(cancel) }),
      h(Button, { type: 'submit', variant: 'outline', size: 'sm', disabled: action.busy || !text.trim() }, submit),
      cancel && h(Button, { size: 'sm', onClick: cancel }, t('cancel')),
    ),
    h(Failure, { error: action.error }),
  )
}

/** @param {{row: Row, reviewed: boolean}} props */
function Marks({ row, reviewed }) {
  const t = useWords(WORDS)
  if (row.ended) return h('div', { className: 'reins-muted' }, t(row.ended))
  return h(
    'div',
    { className: 'reins-row' },
    ...row.reviews.map((what) => h(Badge, { tone: 'info' }, t(reviewed ? 'reviews' : 'forbids', { what: t(what) }))),
    row.reviews.length === 0 && h(Badge, { title: t('advisoryHelp') }, t('advisory')),
    row.scope !== 'always' && h(Badge, null, t(row.scope)),
    row.left_out && h(Badge, { tone: 'warn' }, t('leftOut')),
  )
}

/** @param {{row: Row}} props */
function Source({ row }) {
  const t = useWords(WORDS)
  if (!row.source?.time) return h('div', { className: 'reins-muted' }, t(row.origin))
  return h(
    'details',
    null,
    h('summary', { className: 'reins-muted' }, `${t(row.origin)} · ${formatTime(row.source.time)}`),
    h('pre', { className: 'reins-code' }, row.context),
  )
}

/** @param {{session: string, row: Row, reviewed: boolean}} props */
export function Rule({ session, row, reviewed }) {
  const t = useWords(WORDS)
  const [editing, setEditing] = React.useState(false)
  const action = useAction()
  const about = { session, id: row.id }
  const cancel = () => setEditing(false)
  /** @param {string} text */
  const send = (text) => call('rules.edit', { ...about, text }).then(cancel)
  /** @param {'drop' | 'restore'} verb */
  const button = (verb) =>
    h(
      Button,
      { size: 'sm', disabled: action.busy, onClick: () => action.run(() => call(`rules.${verb}`, about)) },
      t(verb),
    )
  return h(
    'li',
    { className: 'reins-rule' },
    editing
      ? h(RuleForm, { label: t('wording'), submit: t('save'), initial: row.text, send, cancel })
      : h(
          'div',
          { className: 'reins-rule-head' },
          h('span', { className: 'reins-grow' }, row.text),
          !row.ended && h(Button, { size: 'sm', onClick: () => setEditing(true) }, t('edit')),
          button(row.ended ? 'restore' : 'drop'),
        ),
    h(Marks, { row, reviewed }),
    h(Source, { row }),
    h(Failure, { error: action.error }),
  )
}
