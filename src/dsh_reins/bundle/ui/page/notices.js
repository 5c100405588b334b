/** What Reins has to tell the user: a toast at the time, and a list afterwards. It needs no worker. */
import { h, Icon, React, Toast } from '../kit/dsh.js'
import { Badge, Section } from '../kit/pieces.js'
import { onEvent, readState } from '../kit/rpc.js'
import { formatTime, useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { Notice } from '../kit/rpc.js' */

export function NoticeToast() {
  const t = useWords(WORDS)
  const [notice, setNotice] = React.useState(/** @type {Notice | undefined} */ (undefined))
  React.useEffect(() => {
    // A worker that was down before this page opened sent its notice to nobody.
    const showFault = () =>
      readState().then(({ fault }) => fault && setNotice({ text: fault, level: 'fail', time: 0 }), console.error)
    void showFault()
    const stops = [onEvent('notice', setNotice), onEvent('connected', showFault)]
    return () => {
      for (const stop of stops) stop()
    }
  }, [])
  if (!notice) return null
  const calm = notice.level === 'info'
  return h(Toast, {
    key: notice.time,
    text: t(notice.text),
    icon: h(Icon, { name: calm ? 'Info' : 'Warning' }),
    holdMs: calm ? 5000 : 12_000,
    onDone: () => setNotice(undefined),
  })
}

export function Notices() {
  const t = useWords(WORDS)
  const [notices, setNotices] = React.useState(/** @type {Notice[]} */ ([]))
  React.useEffect(() => {
    // One at a time: a late answer must not bring back a notice that has been withdrawn.
    let loading = Promise.resolve()
    function load() {
      loading = loading.then(readState).then((state) => setNotices(state.notices), console.error)
    }
    load()
    return onEvent('notice', load)
  }, [])
  if (notices.length === 0) return null
  /** @param {Notice} notice */
  const row = ({ text, level, time }) =>
    h(
      'li',
      { className: 'reins-check' },
      h('span', { className: 'reins-muted' }, formatTime(time)),
      h('div', { className: 'reins-remedy' }, t(text)),
      h(Badge, { tone: level }, t(level)),
    )
  return h(Section, { title: t('notices') }, h('ul', { className: 'reins-list' }, ...notices.map(row)))
}
