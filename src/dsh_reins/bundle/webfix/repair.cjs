// DSH's Python wheel is a single executable, packed without some files that DSH expects. Each repair acts only
// there, and only where the file is really missing.
const fs = require('node:fs')
const { registerHooks, syncBuiltinESMExports } = require('node:module')
const path = require('node:path')

const PICKER = '@deepseek-ai/dsh-host-directory-picker'
const wheel = /** @type {{pkg?: {entrypoint: string}}} */ (process).pkg
const packed = wheel && path.dirname(wheel.entrypoint) + path.sep

/** The picker is packed only beneath its sibling packages, where the workspace controller cannot see it. */
function redirectPicker() {
  registerHooks({
    resolve(specifier, context, next) {
      if (specifier !== PICKER) return next(specifier, context)
      const importer = context.parentURL ?? '' // `next` overwrites it.
      try {
        return next(specifier, context)
      } catch (error) {
        const [scope, rest] = importer.split('/dsh-web-app/')
        if (rest === undefined) throw error
        return next(specifier, { ...context, parentURL: `${scope}/dsh-host-directory-picker-browse/lib/index.js` })
      }
    },
  })
}

/**
 * No icon is packed, and the Plugins page shows an error for each manifest that names one.
 * @param {string} folder
 */
function forgetMissingIcons(folder) {
  const read = fs.readFileSync
  /** @type {(file: any, options?: any) => any} */
  const withoutIcon = (file, options) => {
    /** @type {unknown} */
    const text = read(file, options)
    const isManifest = typeof file === 'string' && file.startsWith(folder) && path.basename(file) === 'package.json'
    if (!isManifest || typeof text !== 'string' || !text.includes('"icon"')) return text
    const { icon, ...rest } = JSON.parse(text)
    return typeof icon === 'string' && !fs.existsSync(path.join(file, '..', icon)) ? JSON.stringify(rest) : text
  }
  fs.readFileSync = withoutIcon
  syncBuiltinESMExports()
}

/** Whether this is the wheel, and it has no Office converter for the `office-to-pdf` row to import. */
exports.lacksOffice = () => {
  if (!packed) return false
  const folders = ['node_modules', 'node_modules/@deepseek-ai/dsh/node_modules']
  return !folders.some((folder) => fs.existsSync(path.join(packed, folder, '@deepseek-ai/libreoffice-kit')))
}

if (packed) {
  redirectPicker()
  forgetMissingIcons(packed)
}
