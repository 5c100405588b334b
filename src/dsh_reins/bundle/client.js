// A fault in this file blanks all of DSH Web, so it only fetches the real entry, and swallows that one's failures.
window.__ModuleLoader__.load({
  id: 'dsh-reins',
  factory: (require) => ({
    apply(ctx) {
      window.__reinsRequire = require
      import(new URL('api/reins/ui/main.js', document.baseURI).href)
        .then((main) => main.start(ctx))
        .catch((error) => console.error('Reins screens are off:', error))
    },
  }),
})
