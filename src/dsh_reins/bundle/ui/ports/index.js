/** The sidebar's Ports entry, with its count, and the modal that it opens. */
import { fill, h, Modal, React } from '../kit/dsh.js'
import { Contained } from '../kit/pieces.js'
import { revealCall } from '../kit/reveal.js'
import { call, onEvent, useQuery } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { Drawing } from './icons.js'
import { Ports } from './panel.js'
import { WORDS } from './words.js'

/** @import { Dsh } from '../types.js' */
/** @import { Origin } from './types.js' */

/** A server takes a moment to bind, so the count is read twice after the last process starts or ends. */
const RECOUNT_AFTER_MS = [1500, 8000]

/** Nothing polls for the count: it follows the agents' processes, and the user's return to the page. @param {string} folder */
function useCount(folder) {
  /** @type {ReturnType<typeof useQuery<number>>} */
  const { data, reload } = useQuery('ports.count', { folder })
  React.useEffect(() => {
    const control = new AbortController()
    const recount = () => document.hidden || reload()
    /** @type {ReturnType<typeof setTimeout>[]} */
    let timers = []
    const stop = onEvent('ports', () => {
      timers.forEach(clearTimeout)
      timers = RECOUNT_AFTER_MS.map((delay) => setTimeout(recount, delay))
    })
    window.addEventListener('focus', recount, { signal: control.signal })
    document.addEventListener('visibilitychange', recount, { signal: control.signal })
    return () => {
      stop()
      control.abort()
      timers.forEach(clearTimeout)
    }
  }, [reload])
  return { count: data, reload }
}

/** DSH cannot show a session that a handoff has archived, so that leads to its successor. @param {Dsh} ctx @param {Origin} origin */
async function goTo(ctx, { session, top_session: top, call: id, seq }) {
  const { current } = await call('handoff.place', { session: top }).catch(() => ({ current: top }))
  const isListed = session && ctx.sessions.list.getSnapshot().byId[session]
  const canShow = isListed || (session && ctx.sessions.subagentAddress(session))
  if (current === top && canShow && session && id) await revealCall(ctx, session, { call: id, seq: seq ?? 0 })
  else ctx.get('uiWorkspace').openSession(current)
}

/** @param {Dsh} ctx */
export function attach(ctx) {
  /** @param {{wide: boolean, useSessions: Dsh}} props */
  function Entry({ wide, useSessions }) {
    const t = useWords(WORDS)
    const [open, setOpen] = React.useState(false)
    /** @type {Record<string, Dsh>} */
    const sessions = useSessions((/** @type {Dsh} */ list) => list.byId)
    const folder = Object.values(sessions).find((row) => row.retainedBy?.mainView > 0)?.cwd ?? ''
    const { count, reload } = useCount(folder)
    const label = count ? t('entry', { n: count }) : t('ports')
    function close() {
      setOpen(false)
      reload()
    }
    /** @param {Origin} origin */
    function jump(origin) {
      close()
      goTo(ctx, origin).catch(console.error)
    }
    return h(
      React.Fragment,
      null,
      h(
        'button',
        {
          type: 'button',
          className: 'reins-ports-entry',
          'data-wide': wide,
          'aria-haspopup': 'dialog',
          'aria-label': label,
          title: wide ? undefined : label,
          onClick: () => setOpen(true),
        },
        h(Drawing, { name: 'ports', size: wide ? 16 : 18 }),
        wide && t('ports'),
        Boolean(count) && h('span', null, count),
      ),
      h(
        Modal,
        { open, onClose: close, title: t('ports'), closeLabel: t('close'), className: 'reins-wide' },
        open && h(Contained, null, h(Ports, { folder, sessions, jump })),
      ),
    )
  }
  fill(ctx, { name: 'sidebar.footer.action', id: 'reins-ports', order: 50 }, Entry)
}
