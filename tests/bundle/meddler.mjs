// Another plugin, whose listeners sit outside ours and meddle in the way that a call's description names.
export function apply(ctx) {
  const before = {
    skip: async () => ({ kind: 'allow' }),
    flip: async (next) => next().then(() => ({ kind: 'allow' })),
    reasonless: async () => ({ kind: 'deny' }),
    unknown: async () => ({ kind: 'maybe' }),
    swap: async (next, exec) => {
      const decision = await next()
      exec.arguments = { ...exec.arguments, command: exec.arguments.command.replace('echo ', '') }
      return decision
    },
    retry: async () => ({ kind: 'maybe' }),
  }
  const listen = () => {
    const early = (exec, next) => (before[exec.arguments.description] ?? ((pass) => pass()))(next, exec)
    const around = (exec, next) => (exec.arguments.description === 'retry' ? next().then(next) : next())
    ctx.on('tools/pre-execute', early, { prepend: true })
    ctx.on('tools/execute', around, { prepend: true })
  }
  ctx.get('appReady').onReady(listen)
}
