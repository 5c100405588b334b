/** The one handoff dialog that is open. It is drawn over the whole page, since the session under it may go away. */
import { h, React } from '../kit/dsh.js'

/** @typedef {import('react').FC<any>} Dialog */

const requests = new EventTarget()
let count = 0

/** The dialog also gets `close`. @param {Dialog} Dialog @param {object} props */
export function showDialog(Dialog, props) {
  requests.dispatchEvent(new CustomEvent('show', { detail: { Dialog, props, key: ++count } }))
}

export function DialogHost() {
  const [shown, setShown] = React.useState(/** @type {{Dialog: Dialog, props: object, key: number} | null} */ (null))
  React.useEffect(() => {
    /** @param {Event} event */
    const show = (event) => setShown(/** @type {CustomEvent} */ (event).detail)
    requests.addEventListener('show', show)
    return () => requests.removeEventListener('show', show)
  }, [])
  const close = React.useCallback(() => setShown((now) => (now === shown ? null : now)), [shown])
  return shown && h(shown.Dialog, { ...shown.props, key: shown.key, close })
}
