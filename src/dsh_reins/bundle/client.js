// A fault in this file blanks all of DSH Web, so it does only what cannot wait for the real entry, and swallows failures.
window.__ModuleLoader__.load({
  id: 'dsh-reins',
  factory: (require) => ({
    apply(ctx) {
      window.__reinsRequire = require
      const screens = import(new URL('api/reins/ui/main.js', document.baseURI).href)
        .then((main) => main.start(ctx))
        .catch((error) => console.error('Reins screens are off:', error))
      const tooLate = new Promise((resolve) => setTimeout(resolve, 15_000))

      // Every way of running a command ends in `execute`. One that is sent while the screens load waits for them:
      // the host would answer `/handoff` with no preview.
      ctx.inject(['commandUi'], (/** @type {any} */ { commandUi }) => {
        const { execute } = Object.getPrototypeOf(commandUi)
        /** @param {{sessionId: string}} target @param {string} line @param {unknown[]} rest */
        commandUi.execute = async function (target, line, ...rest) {
          const answerInPage = await Promise.race([screens, tooLate])
          if (answerInPage?.(target.sessionId, line)) return { kind: 'success' }
          return execute.call(this, target, line, ...rest)
        }
      })
    },
  }),
})
