/**
 * `/BTW why` and `/btw为什么` are understood by our screens (ui/kit/commands.js), which load after DSH's composer.
 * One that is sent before then is refused here, so that the agent never takes it for a task. The draft stays.
 */
import { open, wrap } from '../reins.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

/** As the page reads a command's name. */
const TYPED = /^\/([Bb][Tt][Ww](?=[^\s/]*\P{ASCII})|[\w-]+(?=$|\s|\P{ASCII}))/u

/** DSH's gateway shows the message of an error with this shape. @param {string} name @param {'en' | 'zh'} language */
function notSent(name, language) {
  const words = {
    en: `Reins is still loading, so this was not sent. Try again, or begin with "/${name}" and a space.`,
    zh: `Reins 仍在加载，这条消息未发送。请重试，或以“/${name}”加空格开头。`,
  }
  return Object.assign(new Error(words[language]), { isDSHRemoteError: true, code: 'gateway/bad-request', details: {} })
}

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  ctx.inject(['commands', 'sessionController'], (/** @type {Dsh} */ scope) => {
    /** @param {Dsh} request @param {string} name */
    async function refuseOurs({ sessionId }, name) {
      const command = scope.commands.find(await open(scope, sessionId), name)
      if (command?.definitionId === `reins/${name}`) throw notSent(name, reins.languageOf(sessionId))
    }
    wrap(scope, scope.sessionController, 'prompt', async (prompt, args) => {
      const [request] = args
      const text = request.content.find((/** @type {Dsh} */ part) => part.type === 'text')?.text ?? ''
      const name = TYPED.exec(text.trimStart())?.[1].toLowerCase()
      // Only a browser names its time zone. A program's prompt is always a prompt.
      if (name && request.clientTimeZone) await refuseOurs(request, name)
      return prompt(...args)
    })
  })
}
