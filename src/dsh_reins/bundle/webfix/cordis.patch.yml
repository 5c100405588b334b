# `disabled` is evaluated just before its row is imported, which no row of our own could be sure to precede.
- id: workspace-controller
  disabled: !!js "(process.getBuiltinModule('node:module').createRequire(baseUrl)('dsh-reins-webfix/repair'), false)"
- id: office-to-pdf
  disabled: !!js "process.getBuiltinModule('node:module').createRequire(baseUrl)('dsh-reins-webfix/repair').lacksOffice()"
