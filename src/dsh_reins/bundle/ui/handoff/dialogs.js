/** The one handoff dialog that is open. It is drawn over the whole page, since the session under it may go away. */
import { h, React } from '../kit/dsh.js'
import { Shared, useShared } from '../kit/shared.js'

/** @typedef {import('react').FC<any>} Dialog */
/** @typedef {{Dialog: Dialog, props: object, key: number}} Shown */

const current = new Shared(/** @type {Shown | null} */ (null))
let count = 0

/** The dialog also gets `close`. @param {Dialog} Dialog @param {object} props */
export function showDialog(Dialog, props) {
  current.set({ Dialog, props, key: ++count })
}

export function DialogHost() {
  const shown = useShared(current)
  const close = React.useCallback(() => current.read() === shown && current.set(null), [shown])
  return shown && h(shown.Dialog, { ...shown.props, key: shown.key, close })
}
