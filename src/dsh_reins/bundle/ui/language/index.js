/** Replies in chat come in the language of the browser in which the user acts, however many others are open. */
import { onEvent } from '../kit/rpc.js'
import { language } from '../kit/words.js'

/** @import { Dsh } from '../types.js' */

const ACTS = ['focusin', 'input', 'keydown', 'pointerdown']

/** @param {Dsh} ctx */
export function attach(ctx) {
  /** What the bundle takes the language to be, as far as this page has heard. */
  let reported = ''
  function report() {
    if (reported === language()) return
    reported = language()
    const request = { method: 'POST', body: JSON.stringify({ language: reported }) }
    fetch(new URL('api/reins/language', document.baseURI), request).catch(forget)
  }
  function forget() {
    reported = ''
  }
  ctx.effect(() => {
    const control = new AbortController()
    for (const act of ACTS) document.addEventListener(act, report, { capture: true, signal: control.signal })
    return () => control.abort()
  })
  ctx.effect(() => onEvent('connected', forget))
  ctx.effect(() =>
    onEvent('language', (now) => {
      reported = now
    }),
  )
  ctx.on('locale/change', report)
  report()
}
