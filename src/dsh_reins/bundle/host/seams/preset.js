// The `reins` permission mode. It lives only in the running service, never in a patch file, because DSH copies
// its whole table into the user's patch when they save a default: an earlier copy would hide a declared mode,
// and a later one would go on promising review after Reins was switched off.
import { unwrap } from '../describe.js'
import { appendPermissionMode } from '../events.js'
import { wrap } from '../reins.js'
import { missingMethods } from '../support.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

const MODE = 'reins'
const STOCK = 'workspace-write'
const ACTIVE = 2 // A fiber's state.
const PRESET = {
  sandbox: STOCK,
  approval: 'ask',
  name: 'Reins',
  description: 'Reviews each tool call · 逐一审查工具调用',
}
const NO_SEAM = {
  en: 'This DSH has no place for the Reins permission mode, so only the hard guard applies. Upgrade DSH for review.',
  zh: '此版本的 DSH 无法加入 Reins 权限模式，只有硬性防护生效。如需审查，请升级 DSH。',
}

/**
 * @param {Dsh} ctx
 * @param {Reins} reins
 */
export function attach(ctx, reins) {
  ctx.inject(['permissionPresets'], (/** @type {Dsh} */ scope) => {
    const service = unwrap(scope.permissionPresets)
    if (!service.presets || typeof service.defaultSettings !== 'function') {
      missingMethods.add('permissionPresets.defaultSettings')
      return reins.tell(NO_SEAM, 'warn')
    }
    scope.effect(() => offer(service))
    scope.inject(['configEditor'], (/** @type {Dsh} */ inner) =>
      wrap(inner, inner.configEditor, 'edit', saveAsNoDefault),
    )
  })
}

/**
 * Add the mode, and let it stand in for stock workspace-write as the default that nobody chose.
 * @param {Dsh} service
 */
function offer(service) {
  const { presets, defaultSettings } = service
  const chosen = () => service.ctx.fiber.config.defaultPreset?.get() ?? process.env.DSH_PERMISSION_MODE

  // DSH names a session with no recorded mode after the first row that fits, so ours comes after the stock one.
  const rows = Object.entries(presets).filter(([name]) => name !== MODE)
  rows.splice(rows.findIndex(([name]) => name === STOCK) + 1 || rows.length, 0, [MODE, PRESET])
  service.presets = Object.fromEntries(rows)
  service.defaultSettings = () => {
    const stock = defaultSettings()
    return stock.defaultPreset === STOCK && !chosen() ? { ...stock, defaultPreset: MODE } : stock
  }
  const inOurMode = () => service.ctx.sessions.list().filter((/** @type {Dsh} */ one) => service.current(one) === MODE)
  announce(service, inOurMode())
  return () => {
    const staysUp = service.ctx.root.fiber.state === ACTIVE && service.ctx.fiber.state === ACTIVE
    const sessions = staysUp ? inOurMode() : []
    service.presets = presets
    service.defaultSettings = defaultSettings
    announce(service, sessions)
  }
}

/**
 * An open page names a session's mode afresh only after an event. Restating the choice changes nothing else:
 * it reads as workspace-write while we are off, and as ours again afterwards.
 * @param {Dsh} service
 * @param {Dsh[]} sessions
 */
function announce(service, sessions) {
  service.emitCatalogChanged()
  for (const session of sessions) appendPermissionMode(session, MODE)
}

/**
 * Saving our mode as the default clears the saved one. Our name in the file would break DSH's menu without us.
 * @param {(...args: unknown[]) => unknown} edit @param {Dsh[]} args
 */
function saveAsNoDefault(edit, [entry, change]) {
  return edit(entry, (/** @type {unknown[]} */ ...layers) => {
    const config = change(...layers)
    if (entry.options.id === 'permission' && config.defaultPreset === MODE) delete config.defaultPreset
    return config
  })
}
