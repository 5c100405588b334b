/** DSH draws a command's answer in the conversation, and an empty session has none. There, ours go above the composer. */
import { fill, h, React } from './dsh.js'
import { Shared, useShared } from './shared.js'

/** @import { Dsh } from '../types.js' */
/** @typedef {{kind: string, text?: string}} Result */

const latest = new Shared(/** @type {{session: string, result: Result} | null} */ (null))

/** @param {Dsh} props */
function Answer({ sessionId, useSession }) {
  const isEmpty = useSession((/** @type {Dsh} */ session) => session.blank)
  const { session, result } = useShared(latest) ?? {}
  const answer = session === sessionId ? result : undefined
  React.useEffect(() => () => void (latest.read()?.session === sessionId && latest.set(null)), [sessionId])
  if (!isEmpty || !answer?.text) return null
  const role = answer.kind === 'error' ? 'alert' : 'status'
  return h('div', { className: 'reins-command-answer', role }, answer.text)
}

/** @param {Dsh} root */
export function showAnswersInEmptySessions(root) {
  root.inject(['commandUi'], (/** @type {Dsh} */ ctx) => {
    /** @param {string} session @param {string} name @param {Result} result */
    function keep(session, name, result) {
      const isOurs = ctx.commandUi.directory.resolve(session, name)?.definitionId === `reins/${name}`
      latest.set(isOurs ? { session, result } : null)
    }
    ctx.on('command/executed', keep)
    fill(ctx, { name: 'conversation.input.dock', id: 'reins-command-answer' }, Answer)
  })
}
