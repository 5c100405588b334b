/** Tabs in the sidebar to the right of a session. */
import { h, Icon } from './dsh.js'

/** @import { Dsh } from '../types.js' */

/**
 * Makes a tab known to DSH, and lists it in the sidebar's guide. `ctx` must have `sidebarRightTabs`.
 * @param {Dsh} ctx
 * @param {{id: string, order: number, icon: string, title: () => string, description: () => string, commandId?: string}} tab
 */
export function registerTab(ctx, tab) {
  const { id, title } = tab
  const icon = (/** @type {{size?: number}} */ { size }) => h(Icon, { name: tab.icon, size })
  ctx.effect(() => ctx.sidebarRightTabs.register({ id, kind: id, title, guide: [{ ...tab, icon }] }))
}
