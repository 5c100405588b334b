/** The browser's own notifications, and the sign that the user is back. */
import { Button, h, React } from '../kit/dsh.js'
import { Failure, Section } from '../kit/pieces.js'
import { call, onEvent, useAction } from '../kit/rpc.js'
import { translator, useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { Dsh, Words } from '../types.js' */
/** @import { Alert } from './types.js' */

const SEEN = 'reins-latest-notice'
const PRESENCE_MS = 5000

/** A page that is served over plain HTTP from another machine may have no `Notification`. */
const permission = () => globalThis.Notification?.permission ?? 'denied'

/** The tag makes one notification of those from several tabs. @param {Dsh} ctx @param {Alert} alert */
function show(ctx, { id, title, body }) {
  if (permission() !== 'granted') return
  const shown = new Notification(title, { body: translator(WORDS)(body), tag: id })
  shown.onclick = () => {
    window.focus()
    ctx.get('layout').selectPanel('reins')
    shown.close()
  }
}

/** Asking by number also brings what was sent while DSH restarted or the page reloaded. @param {Dsh} ctx */
export function followAlerts(ctx) {
  let reading = Promise.resolve()
  async function read() {
    const latest = await call('unattended.notices', { number: JSON.parse(sessionStorage.getItem(SEEN) ?? 'null') })
    sessionStorage.setItem(SEEN, latest.number)
    for (const alert of latest.notices) show(ctx, alert)
  }
  const check = () => {
    reading = reading.then(read).catch(console.warn)
  }
  check()
  for (const topic of ['notices', 'connected', 'worker']) ctx.effect(() => onEvent(topic, check))
}

/** @param {Dsh} ctx */
export function reportPresence(ctx) {
  let last = 0
  function report() {
    if (Date.now() - last < PRESENCE_MS) return
    last = Date.now()
    call('unattended.present').catch(console.warn)
  }
  ctx.effect(() => {
    const control = new AbortController()
    const options = { capture: true, passive: true, signal: control.signal }
    for (const type of ['pointerdown', 'keydown']) document.addEventListener(type, report, options)
    return () => control.abort()
  })
}

export function AlertSettings() {
  const t = useWords(WORDS)
  const [state, setState] = React.useState(permission)
  const [said, setSaid] = React.useState(/** @type {Words[]} */ ([]))
  const { busy, error, run } = useAction()
  const turnOn = () => Notification.requestPermission().then(setState)
  async function test() {
    setSaid([])
    if (permission() === 'granted') new Notification('Reins', { body: t('test') })
    setSaid(await call('unattended.test'))
  }
  const actions = h(
    'div',
    { className: 'reins-row' },
    state === 'default' && h(Button, { size: 'sm', variant: 'outline', onClick: turnOn }, t('turnOn')),
    h(Button, { size: 'sm', disabled: busy, onClick: () => run(test) }, t('sendTest')),
  )
  return h(
    Section,
    { title: t('alerts'), actions },
    h('div', { className: 'reins-muted' }, t(state)),
    ...said.map((words) => h('div', { className: 'reins-remedy', role: 'status' }, t(words))),
    h(Failure, { error }),
  )
}
