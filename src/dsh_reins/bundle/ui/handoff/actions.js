/** Handing off without a preview, and restoring. Each shows a dialog only when it fails or has a question. */
import { Button, h, Modal, React } from '../kit/dsh.js'
import { Failure } from '../kit/pieces.js'
import { call, useAction } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { showDialog } from './dialogs.js'
import { WORDS } from './words.js'

/** @typedef {(session: string) => void} Open */

/** @param {{title: 'title' | 'restoreTitle', error: Error, close: () => void}} props */
function Failed({ title, error, close }) {
  const t = useWords(WORDS)
  return h(Modal, { open: true, onClose: close, title: t(title), closeLabel: t('close') }, h(Failure, { error }))
}

/** @param {string} session @param {string} goal */
export function handOffNow(session, goal) {
  call('handoff.confirm', { session, goal }).catch(
    (error) => error.kind === 'cancelled' || showDialog(Failed, { title: 'title', error }),
  )
}

/** @param {{session: string, open: Open, close: () => void}} props */
function StillRunning({ session, open, close }) {
  const t = useWords(WORDS)
  const { run, busy, error } = useAction()
  /** @param {'restoreAnyway' | 'stopAndRestore'} choice @param {string} variant */
  function button(choice, variant) {
    const onClick = () =>
      run(async () => {
        open(await call('handoff.restore', { session, stop_others: choice === 'stopAndRestore' }))
        close()
      })
    return h(Button, { variant, disabled: busy, onClick }, t(choice))
  }
  const footer = h(React.Fragment, null, button('restoreAnyway', 'outline'), button('stopAndRestore', 'primary'))
  return h(
    Modal,
    { open: true, onClose: close, title: t('restoreTitle'), closeLabel: t('close'), footer },
    h('div', { className: 'reins-handoff' }, h('p', { role: 'alert' }, t('stillRunning')), h(Failure, { error })),
  )
}

/** @param {string} session @param {Open} open */
export async function restore(session, open) {
  try {
    const { running } = await call('handoff.would_restore', { session })
    if (running.length) showDialog(StillRunning, { session, open })
    else open(await call('handoff.restore', { session }))
  } catch (error) {
    showDialog(Failed, { title: 'restoreTitle', error })
  }
}
