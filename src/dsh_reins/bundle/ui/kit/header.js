/** The one set of Reins buttons in a session's header. Each has a word while there is room, and else only its icon. */
import { h, Icon, Tooltip } from './dsh.js'
import { SharedList } from './list.js'
import { Contained } from './pieces.js'
import { useShared } from './shared.js'

/** @import { Dsh } from '../types.js' */

/** From left to right: what needs the user, what the agent did, what holds it, then the conversation's other parts. */
const PLACES = /** @type {const} */ (['status', 'changes', 'review', 'rules', 'asides', 'handoff'])

/** @type {SharedList<{order: number, Component: import('react').FC<any>}>} */
const members = new SharedList()

/**
 * `Component` gets the props of a session's slot, such as `sessionId`. It draws one HeaderButton, or nothing, and any
 * dialog that the button opens.
 * @param {Dsh} ctx @param {(typeof PLACES)[number]} place @param {import('react').FC<any>} Component
 */
export const addToHeader = (ctx, place, Component) => members.add(ctx, { order: PLACES.indexOf(place), Component })

/**
 * `label` is one word. `name` is for screen readers, if the label and the count do not say enough. `hint` says in the
 * tooltip what the button opens. A `tone` asks for attention.
 * @param {{icon: string, label: string, count?: number, name?: string, hint?: string, tone?: 'warn' | 'fail', onClick: () => void}} props
 */
export function HeaderButton({ icon, label, count, name = count ? `${label} ${count}` : label, hint, tone, onClick }) {
  return h(
    Tooltip,
    { label: hint ?? name, side: 'bottom', portal: true },
    h(
      'button',
      { type: 'button', className: 'reins-header-button', 'aria-label': name, 'data-tone': tone, onClick },
      h(Icon, { name: icon, size: 14 }),
      h('span', { className: 'reins-header-label' }, label),
      count ? h('span', { className: 'reins-header-count' }, count > 99 ? '99+' : count) : null,
    ),
  )
}

/** @param {Dsh} props */
export function Header(props) {
  const drawn = useShared(members).map(({ order, Component }) => h(Contained, { key: order }, h(Component, props)))
  return h('div', { className: 'reins-header', role: 'group', 'aria-label': 'Reins' }, drawn)
}
