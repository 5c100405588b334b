// The `reins` permission mode. It lives only in the running service, never in a patch file, because DSH copies
// its whole table into the user's patch when they save a default: an earlier copy would hide a declared mode,
// and a later one would go on promising review after Reins was switched off.

const MODE = 'reins'
const STOCK = 'workspace-write'
const PRESET = { sandbox: STOCK, approval: 'ask', name: 'Reins', description: 'Reviews each tool call · 逐一审查工具调用' }

/** @param {any} ctx */
export function attach(ctx) {
  ctx.inject(['permissionPresets'], (/** @type {any} */ scope) => {
    scope.effect(() => offer(scope.permissionPresets))
    scope.inject(['configEditor'], (/** @type {any} */ inner) => inner.effect(() => saveAsNoDefault(inner.configEditor)))
  })
}

/**
 * Add the mode, and let it stand in for stock workspace-write as the default that nobody chose.
 * @param {any} handle
 */
function offer(handle) {
  const service = unwrap(handle)
  const { presets, defaultSettings } = service
  if (!presets || typeof defaultSettings !== 'function') throw new Error('this DSH has no permission table to extend')
  const chosen = () => service.ctx.fiber.config.defaultPreset?.get() ?? process.env.DSH_PERMISSION_MODE

  // DSH names a session with no recorded mode after the first row that fits, so ours comes after the stock one.
  const rows = Object.entries(presets).filter(([name]) => name !== MODE)
  rows.splice(rows.findIndex(([name]) => name === STOCK) + 1 || rows.length, 0, [MODE, PRESET])
  service.presets = Object.fromEntries(rows)
  service.defaultSettings = () => {
    const stock = defaultSettings()
    return stock.defaultPreset === STOCK && !chosen() ? { ...stock, defaultPreset: MODE } : stock
  }
  service.emitCatalogChanged?.()
  return () => {
    Object.assign(service, { presets, defaultSettings })
    service.emitCatalogChanged?.()
  }
}

/**
 * Saving our mode as the default clears the saved one. Our name in the file would break DSH's menu without us.
 * @param {any} handle
 */
function saveAsNoDefault(handle) {
  const editor = unwrap(handle)
  const { edit } = editor
  /** @type {(this: unknown, entry: any, change: (...layers: unknown[]) => any) => unknown} */
  editor.edit = function (entry, change) {
    return edit.call(this, entry, (/** @type {unknown[]} */ ...layers) => {
      const config = change(...layers)
      if (entry.options.id === 'permission' && config.defaultPreset === MODE) delete config.defaultPreset
      return config
    })
  }
  return () => {
    editor.edit = edit
  }
}

/**
 * Cordis hands each plugin its own proxy of a service, which stops working once that plugin is unloaded.
 * @param {any} handle
 */
function unwrap(handle) {
  return handle[Symbol.for('cordis.original')] ?? handle
}
