// Our wrappers around services that are not shaped as today's DSH has them. It runs before DSH's own program.
import assert from 'node:assert/strict'
import { spareInherited } from '../../src/dsh_reins/bundle/host/aside/inherited.js'
import { ASIDE_PARENT } from '../../src/dsh_reins/bundle/host/describe.js'
import { missingMethods } from '../../src/dsh_reins/bundle/host/support.js'

const undo = []
const echo = (...args) => args
const ctx = {
  effect: (begin) => undo.push(begin()),
  inject: (_, attach) => attach(ctx),
  sessions: { prepare: echo, get: () => undefined },
  sessionController: { follow: echo },
  deepseekLlmApiExtensions: { name: 'extensions' },
}
spareInherited(ctx)

assert.deepEqual(ctx.deepseekLlmApiExtensions, { name: 'extensions' })
assert.deepEqual([...missingMethods], ['extensions.prepare'])
assert.deepEqual(ctx.sessionController.follow({ sessionId: 's' }, 1, 2), [{ sessionId: 's' }, 1, 2])
assert.deepEqual(ctx.sessions.prepare('s', {}, 1), ['s', {}, 1])
const empty = { meta: { parentSession: ASIDE_PARENT }, seed: [] }
assert.deepEqual(ctx.sessions.prepare('s', empty), ['s', empty])

const ours = ctx.sessions.prepare
ctx.sessions.prepare = (...args) => ['theirs', ...ours(...args)]
for (const each of undo) each()
const fork = { ...empty, seed: [{}] }
assert.deepEqual(ctx.sessions.prepare('s', fork), ['theirs', 's', fork])
assert.equal(ctx.sessionController.follow, echo)
console.log('all held')
