"""A plugin whose tools misbehave on request."""

from dsh_reins.plugins.isolation import rows

LIMITS = rows.Limits(timeout=60, stall=15)

UNRULY = """
import { writeFileSync } from 'node:fs'
import { defineTool } from '@deepseek-ai/dsh-tools'
export const inject = ['tools']
export function apply(ctx, config) {
  let count = 0
  const note = (name) => writeFileSync(`${config.notes}/${name}`, String(process.pid))
  const forever = () => new Promise(() => {})
  const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text: `<${text}>` }] }
  const add = (name, execute, more) => ctx.tools.register(
    defineTool({ name, description: name, parameters: { text: { type: 'string' } }, output, execute, ...more }))
  const acts = {
    pid: () => String(process.pid),
    count: () => String(++count),
    place: (exec) => [config.greeting, process.env.DSH_HOME, process.cwd(), exec.agent.session.header.cwd].join('|'),
    fail: () => { throw new Error('an ordinary failure') },
    exit: () => process.exit(3),
    spin: () => { note('spinning'); for (;;); },
    late: () => { setTimeout(() => { throw new Error('thrown late') }); return forever() },
    reject: () => { Promise.reject(new Error('nobody caught this')); return forever() },
    afterwards: () => { setTimeout(() => { throw new Error('between calls') }, 50); return String(process.pid) },
    wait: ({ signal }) => {
      note('waiting')
      return new Promise((done) => signal.addEventListener('abort', () => done(note('cancelled') ?? '')))
    },
    deaf: () => { note('deaf'); return forever() },
    mark: () => note('marked') ?? 'marked',
    service: () => String(ctx.get('sessions')),
    agent: (exec) => String(exec.agent.session.events),
    grow: () => { add('unruly_new', () => 'grown'); return 'added' },
  }
  add('unruly', ({ text }, exec) => (acts[text] ?? (() => text))(exec))
  add('unruly_slow', forever, { timeoutMs: 200 })
}
"""


def unruly_patch(notes):
    config = f"{{notes: '{notes.as_posix()}', greeting: !!js \"'hel' + 'lo'\"}}"
    return f"- insert:\n    - id: unruly\n      name: unruly\n      config: {config}\n"
