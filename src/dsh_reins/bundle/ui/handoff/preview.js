/** `/handoff` in the browser: the brief, to read and edit before it is sent. */
import { Button, h, Modal, React } from '../kit/dsh.js'
import { Failure } from '../kit/pieces.js'
import { call, onEvent, useAction } from '../kit/rpc.js'
import { save, saved } from '../kit/saved.js'
import { useWords } from '../kit/words.js'
import { editKey } from './edits.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @import { Edit } from './edits.js' */
/** @typedef {{rules: string[], body: string, through: number, room: number}} Preview */

const BYTES_PER_TOKEN = 3

/**
 * Read once, and never again by itself: it costs a model call, and would overwrite the user's edits.
 * @param {string} session @param {string} goal @param {Preview} [kept]
 */
function usePreview(session, goal, kept) {
  const [attempt, setAttempt] = React.useState(0)
  const [state, setState] = React.useState(/** @type {{preview?: Preview, error?: Error}} */ ({ preview: kept }))
  React.useEffect(() => {
    if (kept && !attempt) return
    const control = new AbortController()
    setState({})
    call('handoff.preview', { session, goal }, control.signal).then(
      ({ rules, body, through, room }) => setState({ preview: { rules, body, through, room } }),
      (error) => control.signal.aborted || setState({ error }),
    )
    return () => control.abort()
  }, [session, goal, kept, attempt])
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

/** @param {{session: string, goal: string, close: () => void}} props */
export function PreviewDialog({ session, goal: asked, close }) {
  const t = useWords(WORDS)
  const [kept] = React.useState(() => /** @type {Edit | undefined} */ (saved(editKey(session))))
  const { preview, error, retry } = usePreview(session, asked, kept?.preview)
  const [goal, setGoal] = React.useState(asked || (kept?.goal ?? ''))
  const [edited, setEdited] = React.useState(kept?.text)
  const action = useAction()
  const brief = edited ?? preview?.body ?? ''
  const changed = edited !== undefined || goal !== asked
  React.useEffect(() => {
    if (preview && changed) save(editKey(session), { preview, text: brief, goal })
  }, [session, preview, changed, brief, goal])
  // The session can also hand off by itself, or from another page, while this is open. `UnsentEdits` takes it from there.
  React.useEffect(() => onEvent('handoff', (moved) => moved?.source === session && close()), [session, close])

  function startOver() {
    save(editKey(session))
    setEdited(undefined)
    retry()
  }

  /** A click beside the dialog is too easily a slip. @param {import('react').MouseEvent} [event] */
  function onClose(event) {
    const outside = event?.target instanceof Element && !event.target.closest('[role=dialog]')
    if (!(outside && changed)) close()
  }

  const confirm = () =>
    action.run(async () => {
      await call('handoff.confirm', { session, goal, brief, original: preview?.body, through: preview?.through })
      close()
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
      h('p', { className: 'reins-muted' }, t(preview === kept?.preview ? 'editKept' : 'intro')),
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
    if (error) return h(Failure, { error, retry })
    return preview ? form(preview) : h('p', { className: 'reins-empty', role: 'status' }, t('writing'))
  }

  const ready = preview && brief.trim() && !action.busy
  const footer = h(
    React.Fragment,
    null,
    edited !== undefined && h(Button, { disabled: action.busy, onClick: startOver }, t('startOver')),
    h(Button, { variant: 'outline', onClick: close }, t(changed || action.busy ? 'close' : 'cancel')),
    h(Button, { variant: 'primary', disabled: !ready, onClick: confirm }, t(action.busy ? 'moving' : 'confirm')),
  )
  return h(
    Modal,
    { open: true, onClose, title: t('title'), closeLabel: t('close'), footer, className: 'reins-handoff-modal' },
    h('div', { className: 'reins-handoff' }, content()),
  )
}
