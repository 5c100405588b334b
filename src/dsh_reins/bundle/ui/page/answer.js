/** Answering the agent's question from the Reins page, whether it still waits or has gone on. */
import { Button, h, React } from '../kit/dsh.js'
import { Failure } from '../kit/pieces.js'
import { call, useAction } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { Item, Question } from './types.js' */
/** @typedef {{id: string, selected: string[], custom: string}} Answer */

/** @param {{question: Question, answer: Answer, onChange: (answer: Answer) => void}} props */
function Field({ question, answer, onChange }) {
  const t = useWords(WORDS)
  /** @param {string} option */
  function choice(option) {
    const chosen = answer.selected.includes(option)
    const others = question.multiSelect ? answer.selected.filter((other) => other !== option) : []
    const onClick = () => onChange({ ...answer, selected: chosen ? others : [...others, option] })
    return h('button', { type: 'button', className: 'reins-option', 'aria-pressed': chosen, onClick }, option)
  }
  return h(
    'div',
    { className: 'reins-item', role: 'group', 'aria-label': question.question },
    h('div', { className: 'reins-said' }, question.question),
    question.options.length > 0 && h('div', { className: 'reins-row' }, ...question.options.map(choice)),
    h('textarea', {
      className: 'reins-textarea',
      rows: 1,
      placeholder: t('yourAnswer'),
      'aria-label': t('yourAnswer'),
      value: answer.custom,
      onChange: (/** @type {import('react').ChangeEvent<HTMLTextAreaElement>} */ { target }) =>
        onChange({ ...answer, custom: target.value }),
    }),
  )
}

/** `children` are the item's other buttons. @param {{item: Item, onDone: () => void, children?: import('react').ReactNode}} props */
export function AnswerForm({ item, onDone, children }) {
  const t = useWords(WORDS)
  const { busy, error, run } = useAction()
  const blank = item.questions.map(({ id }) => /** @type {Answer} */ ({ id, selected: [], custom: '' }))
  const [answers, setAnswers] = React.useState(blank)
  const isBlank = answers.every(({ selected, custom }) => selected.length === 0 && !custom.trim())
  const send = () => run(() => call('unattended.answer', { id: item.id, answers }).then(() => onDone()))
  /** @param {Question} question @param {number} at */
  const field = (question, at) =>
    h(Field, { question, answer: answers[at], onChange: (answer) => setAnswers(answers.with(at, answer)) })
  return h(
    React.Fragment,
    null,
    ...item.questions.map(field),
    item.actions.length > 0 && h('div', { className: 'reins-muted' }, t('wentOn')),
    h(
      'div',
      { className: 'reins-row' },
      h(Button, { size: 'sm', variant: 'primary', disabled: busy || isBlank, onClick: send }, t('sendAnswer')),
      children,
    ),
    h(Failure, { error }),
  )
}
