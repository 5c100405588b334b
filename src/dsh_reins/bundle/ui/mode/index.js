/** DSH draws icons for its own permission modes only, so we mark ours in the menu for mode.css to draw. */

/** @import { Dsh } from '../types.js' */

function markOurs() {
  for (const item of document.querySelectorAll('[role=menu] [role=menuitem]')) {
    const hasIcon = item.firstElementChild?.querySelector('svg')
    if (item.textContent === 'Reins' && !hasIcon) item.classList.add('reins-mode')
  }
}

/** @param {Dsh} ctx */
export function attach(ctx) {
  ctx.effect(() => {
    const menus = new MutationObserver(markOurs)
    menus.observe(document.body, { childList: true })
    return () => menus.disconnect()
  })
}
