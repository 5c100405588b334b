// DSH's Python wheel packs the directory picker only beneath its sibling packages, where the workspace
// controller cannot see it, and the whole page then fails. An import that succeeds is left alone.
const { registerHooks } = require('node:module')

const PICKER = '@deepseek-ai/dsh-host-directory-picker'

// Only the wheel is a single executable.
if ('pkg' in process) {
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
