/** DSH draws a command's answer in the conversation, and an empty session has none. There, ours go above the composer. */
import { fill, h, React } from './dsh.js'

/** @import { Dsh } from '../types.js' */
/** @typedef {{kind: string, text?: string}} Result */

/** @param {Dsh} root */
export function showAnswersInEmptySessions(root) {
  root.inject(['commandUi'], (/** @type {Dsh} */ ctx) => {
    /** @param {Dsh} props */
    function Answer({ sessionId, useSession }) {
      const isEmpty = useSession((/** @type {Dsh} */ session) => session.blank)
      const [answer, setAnswer] = React.useState(/** @type {Result | null} */ (null))
      React.useEffect(() => {
        /** @param {string} session @param {string} name @param {Result} result */
        function keep(session, name, result) {
          const isOurs = ctx.commandUi.directory.resolve(session, name)?.definitionId === `reins/${name}`
          if (session === sessionId) setAnswer(isOurs ? result : null)
        }
        const stop = ctx.on('command/executed', keep)
        return () => {
          stop()
          setAnswer(null)
        }
      }, [sessionId])
      if (!isEmpty || !answer?.text) return null
      return h(
        'div',
        { className: 'reins-command-answer', role: answer.kind === 'error' ? 'alert' : 'status' },
        answer.text,
      )
    }
    fill(ctx, { name: 'conversation.input.dock', id: 'reins-command-answer' }, Answer)
  })
}
