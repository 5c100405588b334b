/** The one place that takes React and DSH's own components. DSH calls them unstable, so each has a plain stand-in. */

/** @import { Dsh } from '../types.js' */

/** @type {typeof import('react')} */
export const React = window.__reinsRequire('react')
export const h = React.createElement

function loadPrimitives() {
  try {
    return window.__reinsRequire('@deepseek-ai/dsh-client-ui-primitives')
  } catch {
    return {}
  }
}
const primitives = loadPrimitives()

/** One of DSH's components by name. @param {string} name @param {import('react').FC<any>} standIn @returns {import('react').FC<any>} */
export const primitive = (name, standIn) => primitives[name] ?? standIn

/** `variant`: primary, outline or ghost. `size`: sm or md. */
export const Button = primitive('Button', ({ variant, size, icon, children, ...rest }) =>
  h('button', { type: 'button', ...rest }, icon, children),
)
export const Input = primitive('Input', ({ icon, ...rest }) => h('input', rest))
export const Tooltip = primitive('Tooltip', ({ label, children }) => h('span', { title: label }, children))
export const Toast = primitive('Toast', ({ text }) => h('div', { role: 'alert' }, text))
export const Modal = primitive('Modal', ({ open, onClose, title, closeLabel, footer, className, children }) =>
  open
    ? h(
        'dialog',
        { open, className },
        h('h2', null, title),
        children,
        footer,
        h(Button, { onClick: onClose }, closeLabel),
      )
    : null,
)

/** One of DSH's outline icons, such as `Shield`. @param {{name: string, size?: number}} props */
export function Icon({ name, size = 16 }) {
  const drawn = primitives[`Icon${name}OutlineRegular`] ?? primitives[`Icon${name}Regular`]
  return drawn ? h(drawn, { size, 'aria-hidden': true }) : null
}

/**
 * Put a component in one of DSH's slots, whenever that slot exists.
 * @param {Dsh} ctx @param {{name: string} & Record<string, unknown>} options @param {import('react').FC<any>} component
 */
export function fill(ctx, options, component) {
  ctx.slots.inject(options.name, () => ctx.slots.register(options, component))
}
