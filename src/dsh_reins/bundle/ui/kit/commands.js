/** Our slash commands in the page: other spellings of them, and those that the page answers itself. */

/** @import { Dsh } from '../types.js' */

/**
 * A name ends at a space, or where Chinese begins. Any other ASCII would make it a path, such as `/rules.md`. But a
 * Chinese question may open with a Latin word, as in `/btwAPI是什么`.
 */
const TYPED = /^\/([Bb][Tt][Ww](?=[^\s/]*\P{ASCII})|[\w-]+(?=$|\s|\P{ASCII}))[：，]?/u

/** @type {Map<RegExp, (session: string, text: string) => void>} */
const taken = new Map()

/**
 * DSH knows a command only in lower case and before a space, and sends any other line to the agent. This source is
 * asked after DSH's own, and claims `/BTW why` and `/btw为什么` for every command that Reins has registered.
 * @param {Dsh} ctx
 */
export function acceptOtherSpellings(ctx) {
  ctx.inject(['commandUi', 'inputTriggers'], (/** @type {Dsh} */ scope) => {
    // Through our proxy of it, the service could reach only what we have injected.
    const commandUi = scope.commandUi[Symbol.for('cordis.original')]
    /** @param {Dsh} session @param {string} line @param {AbortSignal} signal @param {unknown} envelope */
    async function matchEnter(session, line, signal, envelope) {
      const [token, typedName] = TYPED.exec(line.trim()) ?? []
      if (!token) return
      const name = typedName.toLowerCase()
      const commands = await commandUi.directory.ensureReady(session.sessionId, signal)
      if (!commands.some((/** @type {Dsh} */ command) => command.definitionId === `reins/${name}`)) return
      const { claim } = await commandUi.matchEnter(session, `/${name}`, signal, envelope)
      return { claim: { ...claim, token } }
    }
    const source = { trigger: '/', name: 'reins', candidates: async () => [], onPick() {}, matchEnter }
    scope.effect(() => scope.inputTriggers.registerSource(source))
  })
}

/**
 * Answer each line that matches `typed`, so that it never reaches the host or its log. The pattern's first group is
 * the text for `answer`.
 * @param {Dsh} ctx @param {RegExp} typed @param {(session: string, text: string) => void} answer
 */
export function takeOverCommand(ctx, typed, answer) {
  ctx.effect(() => {
    taken.set(typed, answer)
    return () => taken.delete(typed)
  })
}

/** Whether a screen took the line. client.js asks before DSH runs any command. @param {string} session @param {string} line */
export function answerInPage(session, line) {
  for (const [typed, answer] of taken) {
    const found = typed.exec(line.trim())
    if (!found) continue
    answer(session, found[1] ?? '')
    return true
  }
  return false
}
