/** What an undo would do, for the user to agree to. */
import { Button, h, Modal, React } from '../kit/dsh.js'
import { Badge, Empty, Failure, Loading } from '../kit/pieces.js'
import { call, useAction, useQuery } from '../kit/rpc.js'
import { Shared, useShared } from '../kit/shared.js'
import { useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { Choice, Row, Shown } from './types.js' */
/** @typedef {{session: string, choice: Choice}} Asked */

const TONES = /** @type {const} */ ({ restore: 'ok', revert: 'info', remove: 'fail', keep: 'plain' })
const question = new Shared(/** @type {Asked | null} */ (null))

/** @param {string} session @param {Choice} choice */
export const askToUndo = (session, choice) => question.set({ session, choice })

/** @param {{label: string, checked: boolean, onChange: () => void}} props */
const Tick = ({ label, checked, onChange }) =>
  h('label', { className: 'reins-tick' }, h('input', { type: 'checkbox', checked, onChange }), label)

/** @param {{row: Row, ticked: boolean, toggle?: () => void}} props */
function Planned({ row, ticked, toggle }) {
  const t = useWords(WORDS)
  return h(
    'li',
    null,
    h(
      'div',
      { className: 'reins-row' },
      h(Badge, { tone: row.failed ? 'fail' : TONES[row.action] }, t(row.failed ? 'failed' : row.action)),
      h('span', { className: 'reins-path reins-grow' }, row.path),
      toggle && h(Tick, { label: t(row.disputed ? 'overwrite' : 'mine'), checked: ticked, onChange: toggle }),
    ),
    row.why && h('div', { className: 'reins-muted' }, t(row.why)),
  )
}

/** @param {Asked & {close: () => void}} props */
function Dialog({ session, choice, close }) {
  const t = useWords(WORDS)
  const [overwrite, setOverwrite] = React.useState(/** @type {string[]} */ ([]))
  const [keep, setKeep] = React.useState(/** @type {string[]} */ ([]))
  const [everything, setEverything] = React.useState(false)
  const [outcome, setOutcome] = React.useState(/** @type {Shown | undefined} */ (undefined))
  const request = { session, choice, overwrite, keep, overwrite_all: everything }
  /** @type {ReturnType<typeof useQuery<Shown>>} */
  const query = useQuery('checkpoints.preview', request, { on: ['turn-changes'], enabled: !outcome })
  // The list stays while it is worked out again for a tick, but only the new one can be agreed to.
  const last = React.useRef(query.data)
  last.current = query.data ?? last.current
  const action = useAction()

  const confirm = () =>
    action.run(async () => {
      /** @type {Shown} */
      const done = await call('checkpoints.undo', { ...request, token: query.data?.preview.token })
      if (done.preview.files.some((row) => row.failed)) setOutcome(done)
      else close()
    })
  /** @param {Row} row */
  function planned(row) {
    const { path, disputed } = row
    const [paths, setPaths] = disputed ? [overwrite, setOverwrite] : [keep, setKeep]
    const ticked = paths.includes(path)
    const canTick = !outcome && (disputed ? !everything : row.in_doubt || ticked)
    const toggle = () => setPaths(ticked ? paths.filter((other) => other !== path) : [...paths, path])
    return h(Planned, { key: path, row, ticked, toggle: canTick ? toggle : undefined })
  }

  /** @param {Shown} shown */
  function draw({ preview: { files, warnings }, total }) {
    if (!total) return h(Empty, null, t('nothing'))
    return h(
      React.Fragment,
      null,
      outcome && h('div', { className: 'reins-failure', role: 'alert' }, t('someFailed')),
      h(
        'ul',
        { className: 'reins-list' },
        files.map(planned),
        total > files.length && h('li', { className: 'reins-muted' }, t('andMore', { n: total - files.length })),
      ),
      !outcome &&
        files.filter((row) => row.disputed).length > 1 &&
        h(Tick, { label: t('overwriteAll'), checked: everything, onChange: () => setEverything(!everything) }),
      ...warnings.slice(0, -1).map((words) => h('div', { className: 'reins-undo-warning' }, t(words))),
      h(
        'div',
        { className: 'reins-muted' },
        t('reversible'),
        ' ',
        warnings.slice(-1).map((words) => t(words)),
      ),
    )
  }

  const shown = outcome ?? (query.error ? undefined : last.current)
  // With nothing left to write, agreeing only records that the changes are gone.
  const isLeftToUser = keep.length > 0 || query.data?.preview.files.some((row) => row.disputed)
  const canAct = query.data && (query.data.acting > 0 || !isLeftToUser)
  const footer = h(
    React.Fragment,
    null,
    h(Button, { variant: 'outline', onClick: close }, t(outcome ? 'close' : 'cancel')),
    !outcome &&
      h(
        Button,
        { variant: 'primary', disabled: action.busy || !canAct, onClick: confirm },
        t(action.busy ? 'working' : 'confirm'),
      ),
  )
  const title = shown ? t('title', { subject: t(shown.preview.subject) }) : t('undo')
  return h(
    Modal,
    { open: true, onClose: close, title, closeLabel: t('close'), footer, className: 'reins-undo-modal' },
    h(
      'div',
      { className: 'reins-section reins-undo' },
      h(Failure, query.error ? { error: query.error, retry: query.reload } : { error: action.error }),
      shown ? draw(shown) : !query.error && h(Loading),
    ),
  )
}

/** Always mounted, so that the dialog outlives the button that opened it. */
export function UndoDialog() {
  const asked = useShared(question)
  return asked ? h(Dialog, { ...asked, key: JSON.stringify(asked), close: () => question.set(null) }) : null
}
