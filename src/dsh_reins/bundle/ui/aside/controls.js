/** The small controls that the aside screens share. */
import { h, Icon, React, Tooltip } from '../kit/dsh.js'
import { useAction } from '../kit/rpc.js'

/** @import { Dsh } from '../types.js' */
/** @import { Chat } from './state.js' */

export const TAB = 'reins-asides'
export const GLYPH = 'Question'

/** What DSH's slots inside the panel need of it. Null everywhere else. */
export const PanelContext = React.createContext(
  /** @type {{inherited: number, bringBack: (text: string) => void} | null} */ (null),
)

/** Throws if no session is on screen. @typedef {(session: string, chat?: Chat) => void} Open */

/** @param {{icon: string, label: string, size?: number} & import('react').ButtonHTMLAttributes<HTMLButtonElement>} props */
export const IconButton = ({ icon, label, size = 15, ...rest }) =>
  h(
    Tooltip,
    { label, side: 'bottom', portal: true },
    h(
      'button',
      { type: 'button', className: 'reins-aside-tool', 'aria-label': label, ...rest },
      h(Icon, { name: icon, size }),
    ),
  )

/**
 * An Enter that only confirms an input method's candidate is not one. Safari ends the composition before the key
 * event, and leaves only the code 229.
 * @param {import('react').KeyboardEvent} event
 */
export const composing = (event) => event.nativeEvent.isComposing || event.keyCode === 229

/** As `useAction`, but a failure is shown only in the view where it began, until the user leaves. @param {unknown} view */
export function useActionIn(view) {
  const { run, busy, error } = useAction()
  const [began, setBegan] = React.useState(/** @type {{view: unknown} | undefined} */ (undefined))
  if (began && began.view !== view) setBegan(undefined)
  /** @param {() => Promise<unknown>} work */
  function runHere(work) {
    setBegan({ view })
    return run(work)
  }
  return { run: runHere, busy, error: began && error }
}

/** The finished turn whose last answer is this message. @param {Dsh} chat @param {string} messageId */
export function turnOfAnswer(chat, messageId) {
  for (const { kind, data } of chat.nodes.values()) {
    if (kind === 'turn-tail' && data.closing?.finalNode.messageId === messageId) return data
  }
}
