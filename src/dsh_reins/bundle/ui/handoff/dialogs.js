/** The one handoff dialog that is open. It is drawn over the whole page, since the session under it may go away. */
import { h, React } from '../kit/dsh.js'

/** @typedef {import('react').FC<any>} Dialog */
/** @typedef {{Dialog: Dialog, props: object, key: number}} Shown */

/** Kept outside the component, so that a dialog asked for before that is drawn still opens. @type {Shown | null} */
let current = null
const changes = new EventTarget()
let count = 0

/** @param {Shown | null} shown */
function setCurrent(shown) {
  current = shown
  changes.dispatchEvent(new Event('change'))
}

/** @param {() => void} listener */
function subscribe(listener) {
  changes.addEventListener('change', listener)
  return () => changes.removeEventListener('change', listener)
}

/** The dialog also gets `close`. @param {Dialog} Dialog @param {object} props */
export function showDialog(Dialog, props) {
  setCurrent({ Dialog, props, key: ++count })
}

export function DialogHost() {
  const shown = React.useSyncExternalStore(subscribe, () => current)
  const close = React.useCallback(() => current === shown && setCurrent(null), [shown])
  return shown && h(shown.Dialog, { ...shown.props, key: shown.key, close })
}
