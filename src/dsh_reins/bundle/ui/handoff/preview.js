/** `/handoff` in the browser: the brief, to read and edit before it is sent. */
import { takeOverCommand } from '../kit/commands.js'
import { Button, h, Modal, React } from '../kit/dsh.js'
import { Empty, Failure } from '../kit/pieces.js'
import { call, useAction } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @typedef {{session: string, goal: string}} Asked */
/** @typedef {{rules: string[], body: string, through: number, room: number}} Preview */

const BYTES_PER_TOKEN = 3
const TYPED = /^\/handoff(?:\s+(?!\s|--)(.*))?$/s
const requests = new EventTarget()

/** The host command hands off at once, as a client of DSH's API needs. @param {Dsh} ctx */
export function previewInstead(ctx) {
  takeOverCommand(ctx, TYPED, (session, goal) => {
    requests.dispatchEvent(new CustomEvent('ask', { detail: { session, goal } }))
  })
}

export function PreviewHost() {
  const [asked, setAsked] = React.useState(/** @type {Asked | undefined} */ (undefined))
  React.useEffect(() => {
    /** @param {Event} event */
    const show = (event) => setAsked(/** @type {CustomEvent} */ (event).detail)
    requests.addEventListener('ask', show)
    return () => requests.removeEventListener('ask', show)
  }, [])
  return asked ? h(Dialog, { asked, close: () => setAsked(undefined) }) : null
}

/** Read once, and never again by itself: it costs a model call, and would overwrite the user's edits. @param {Asked} asked */
function usePreview(asked) {
  const [attempt, setAttempt] = React.useState(0)
  const [state, setState] = React.useState(/** @type {{preview?: Preview, error?: Error}} */ ({}))
  React.useEffect(() => {
    const control = new AbortController()
    if (attempt) setState({})
    call('handoff.preview', asked, control.signal).then(
      (preview) => setState({ preview }),
      (error) => control.signal.aborted || setState({ error }),
    )
    return () => control.abort()
  }, [asked, attempt])
  return { ...state, retry: () => setAttempt(attempt + 1) }
}

/** @param {{label: string, hint: string, children?: import('react').ReactNode}} props */
const Field = ({ label, hint, children }) =>
  h(
    'div',
    { className: 'reins-handoff-field' },
    h('div', { className: 'reins-row' }, h('span', null, label), h('span', { className: 'reins-muted' }, hint)),
    children,
  )

/** @param {{asked: Asked, close: () => void}} props */
function Dialog({ asked, close }) {
  const t = useWords(WORDS)
  const { preview, error, retry } = usePreview(asked)
  const [goal, setGoal] = React.useState(asked.goal)
  const [edited, setEdited] = React.useState(/** @type {string | undefined} */ (undefined))
  const [deferred, setDeferred] = React.useState(false)
  const action = useAction()
  const brief = edited ?? preview?.body ?? ''

  const confirm = () =>
    action.run(async () => {
      const target = await call('handoff.confirm', { session: asked.session, goal, brief, through: preview?.through })
      if (target) close()
      else setDeferred(true)
    })

  /** @param {string} label @param {string} value @param {(value: string) => void} set @param {object} rest */
  const area = (label, value, set, rest) =>
    h('textarea', {
      'aria-label': label,
      value,
      onChange: (/** @type {Dsh} */ event) => set(event.target.value),
      ...rest,
    })

  /** @param {Preview} shown */
  function form({ rules, room }) {
    const used = Math.ceil(new Blob([brief]).size / BYTES_PER_TOKEN)
    const list = h('ul', { className: 'reins-handoff-rules' }, ...rules.map((rule) => h('li', null, rule)))
    return h(
      React.Fragment,
      null,
      h('p', { className: 'reins-muted' }, t('intro')),
      h(
        Field,
        { label: t('brief'), hint: t('size', { used: used.toLocaleString(), room: room.toLocaleString() }) },
        area(t('brief'), brief, setEdited, { className: 'reins-textarea reins-handoff-brief', spellCheck: false }),
      ),
      rules.length > 0 && h(Field, { label: t('rules'), hint: t('rulesHint') }, list),
      h(
        Field,
        { label: t('goal'), hint: t('goalHint') },
        area(t('goal'), goal, setGoal, { className: 'reins-textarea', rows: 2 }),
      ),
      h(Failure, { error: action.error }),
    )
  }

  function content() {
    if (deferred) return h(Empty, null, t('afterStep'))
    if (error) return h(Failure, { error, retry })
    return preview ? form(preview) : h('p', { className: 'reins-empty', role: 'status' }, t('writing'))
  }

  const ready = preview && brief.trim() && !action.busy
  const footer = h(
    React.Fragment,
    null,
    h(Button, { variant: 'outline', onClick: close }, t(deferred || action.busy ? 'close' : 'cancel')),
    !deferred &&
      h(Button, { variant: 'primary', disabled: !ready, onClick: confirm }, t(action.busy ? 'moving' : 'confirm')),
  )
  return h(
    Modal,
    { open: true, onClose: close, title: t('title'), closeLabel: t('close'), footer, className: 'reins-handoff-modal' },
    h('div', { className: 'reins-handoff' }, content()),
  )
}
