/** The aside's composer. DSH's own cannot send to a hidden session without waking its parent. */
import { Button, h, Icon, React, Tooltip } from '../kit/dsh.js'
import { Failure } from '../kit/pieces.js'
import { call, useQuery } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { composing, IconButton, useActionIn } from './controls.js'
import { zone } from './state.js'
import { WORDS } from './words.js'

/** @import { Chat } from './state.js' */
/** aside/thread.py's Thread. @typedef {{running: boolean, waiting: {id: string, text: string}[], failed: object | null}} Thread */

/** @param {{label: string, text: string, children?: import('react').ReactNode}} props */
const Queued = ({ label, text, children }) =>
  h(
    'li',
    null,
    h(Icon, { name: 'Queue', size: 14 }),
    h('span', { className: 'reins-aside-line', title: text }, text),
    h('span', { className: 'reins-aside-caption' }, label),
    children,
  )

/** @param {{chat: Chat}} props */
function Quote({ chat }) {
  const t = useWords(WORDS)
  const { turn, quote } = chat.about
  if (!quote || chat.aside || chat.sending.length) return null
  const remove = () => chat.set({ about: { turn } })
  return h(
    'div',
    { className: 'reins-aside-quote' },
    h('blockquote', null, quote),
    h(IconButton, { icon: 'Close', size: 12, label: t('unquote'), onClick: remove }),
  )
}

/** @param {{chat: Chat, onEnter: () => void}} props */
function Field({ chat, onEnter }) {
  const t = useWords(WORDS)
  const field = React.useRef(/** @type {HTMLTextAreaElement | null} */ (null))
  React.useEffect(() => {
    if (!chat.wantsFocus) return
    // DSH gives the focus back to its own composer after a command, and shows the panel a frame later.
    const timer = setTimeout(() => {
      chat.wantsFocus = false
      field.current?.focus({ preventScroll: true })
    }, 50)
    return () => clearTimeout(timer)
  })
  /** @param {import('react').KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key !== 'Enter' || event.shiftKey || composing(event)) return
    event.preventDefault()
    onEnter()
  }
  return h(
    'div',
    { className: 'reins-aside-field', 'data-text': chat.text },
    h('textarea', {
      ref: field,
      rows: 1,
      value: chat.text,
      'aria-label': t('question'),
      placeholder: t(chat.aside ? 'next' : 'first'),
      onChange: (/** @type {{target: {value: string}}} */ event) => chat.set({ text: event.target.value }),
      onKeyDown,
    }),
  )
}

/** @param {{chat: Chat}} props */
export function Composer({ chat }) {
  const t = useWords(WORDS)
  const aside = chat.aside?.id
  /** @type {ReturnType<typeof useQuery<Thread>>} */
  const thread = useQuery('aside.thread', { aside }, { on: [`aside:${aside}`], enabled: Boolean(aside) })
  const action = useActionIn(chat)
  const { running = false, waiting = [], failed = null } = thread.data ?? {}
  const act = (/** @type {string} */ method) => () => action.run(() => call(method, { aside, zone: zone() }))
  const retry = (/** @type {'retry' | 'sendNow'} */ word) =>
    h(Button, { variant: 'outline', size: 'sm', disabled: action.busy, onClick: act('aside.retry') }, t(word))

  const typed = Boolean(chat.text.trim())
  function send() {
    if (!typed) return
    chat.send(chat.text)
    chat.set({ text: '' })
  }
  const primary =
    running && !typed
      ? { 'aria-label': t('stop'), onClick: act('aside.stop'), children: h(Icon, { name: 'StopFill', size: 14 }) }
      : { 'aria-label': t('send'), onClick: send, disabled: !typed, children: h(Icon, { name: 'Send', size: 16 }) }
  /** @param {string} question @returns {Promise<string>} its text */
  const withdraw = (question) => call('aside.withdraw', { aside, question }).finally(thread.reload)
  /** @param {string} question */
  async function edit(question) {
    const text = await withdraw(question)
    chat.wantsFocus = true
    chat.set({ text: [chat.text, text].filter(Boolean).join('\n') })
  }
  const queued = waiting.map(({ id, text }, index) =>
    h(
      Queued,
      { key: id, text, label: t(running ? 'waiting' : 'stranded') },
      !running && !failed && !index && retry('sendNow'),
      h(IconButton, { icon: 'Edit', size: 14, label: t('editQueued'), onClick: () => action.run(() => edit(id)) }),
      h(IconButton, {
        icon: 'Trash',
        size: 14,
        label: t('removeQueued'),
        onClick: () => action.run(() => withdraw(id)),
      }),
    ),
  )
  return h(
    'div',
    { className: 'reins-aside-composer' },
    h(Failure, { error: chat.error ?? action.error }),
    h(Failure, { error: thread.error, retry: thread.reload }),
    failed && h('div', { className: 'reins-failure', role: 'alert' }, h('span', null, t('failed')), retry('retry')),
    queued.length > 0 && h('ul', { className: 'reins-aside-queue' }, queued),
    h(
      'div',
      { className: 'reins-aside-card' },
      h(Quote, { chat }),
      h(Field, { chat, onEnter: send }),
      h(
        'footer',
        null,
        h(
          Tooltip,
          { label: t('readOnlyWhy'), side: 'top', portal: true },
          h('span', { className: 'reins-aside-mode' }, h(Icon, { name: 'Shield', size: 14 }), t('readOnly')),
        ),
        h('button', { type: 'button', className: 'reins-aside-primary', ...primary }),
      ),
    ),
  )
}
