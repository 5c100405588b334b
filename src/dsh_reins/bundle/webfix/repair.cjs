// DSH's Python wheel is a single executable, packed without some files that DSH expects. Each repair acts only
// there, and changes nothing that works.
const fs = require('node:fs')
const { registerHooks, syncBuiltinESMExports } = require('node:module')
const path = require('node:path')
const { fileURLToPath } = require('node:url')
const threads = require('node:worker_threads')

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
}

/** The market reads its index in a thread. A thread's packed script is found by its path, but not by its URL. */
function startThreadsByPath() {
  /** @param {unknown} script */
  const asPath = (script) => (script instanceof URL && script.protocol === 'file:' ? fileURLToPath(script) : script)
  threads.Worker = new Proxy(threads.Worker, {
    construct: (Worker, [script, ...rest], kind) => Reflect.construct(Worker, [asPath(script), ...rest], kind),
  })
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
  startThreadsByPath()
  syncBuiltinESMExports()
}
