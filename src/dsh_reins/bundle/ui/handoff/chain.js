/** A session's place in its chain: a button in its header, and a notice above its composer. */
import { Button, h, Modal, React } from '../kit/dsh.js'
import { HeaderButton } from '../kit/header.js'
import { Badge, Failure, Section, whenLoaded } from '../kit/pieces.js'
import { call, useAction, useQuery } from '../kit/rpc.js'
import { formatTime, useWords } from '../kit/words.js'
import { restore } from './actions.js'
import { WORDS } from './words.js'

/** @typedef {'current' | 'retired' | 'restored' | 'left' | 'waiting' | 'unfinished'} State */
/** @typedef {{session: string, generation: number, state: State, source: string | null, time: number | null, by: 'pressure' | 'agent' | 'user' | null}} Generation */
/** @typedef {{sessionId: string, open: (session: string) => void}} Props */

/** @param {string} session @returns {{chain: Generation[], current: string, handing_off: '' | 'after_step' | 'now'} | undefined} */
export const usePlace = (session) => useQuery('handoff.place', { session }, { on: ['handoff'] }).data

/** @param {{onClick: () => void}} props */
const Restore = ({ onClick }) => h(Button, { variant: 'outline', size: 'sm', onClick }, useWords(WORDS)('restore'))

/** @param {Props & {chain: Generation[], close: () => void}} props */
function ChainDialog({ sessionId, open, chain, close }) {
  const t = useWords(WORDS)
  const hasBrief = chain[0].session !== sessionId
  const brief = useQuery('handoff.brief', { session: sessionId }, { enabled: hasBrief })
  /** @param {string} session */
  function go(session) {
    close()
    open(session)
  }
  /** @param {string} session */
  function goBack(session) {
    close()
    void restore(session, open)
  }
  /** @param {Generation} row */
  function action({ session, state }) {
    if (state === 'retired' || state === 'waiting') return h(Restore, { onClick: () => goBack(session) })
    if (session === sessionId || state === 'unfinished') return null
    return h(Button, { variant: 'outline', size: 'sm', onClick: () => go(session) }, t('open'))
  }
  /** @param {Generation} row */
  const line = (row) =>
    h(
      'li',
      { key: row.session, className: 'reins-row' },
      h('span', null, t('generation', { n: row.generation })),
      h(Badge, { tone: ['current', 'restored'].includes(row.state) ? 'ok' : 'plain' }, t(row.state)),
      row.session === sessionId && h(Badge, { tone: 'info' }, t('here')),
      h(
        'span',
        { className: 'reins-muted reins-grow' },
        row.time && row.by && `${formatTime(row.time)} · ${t(row.by)}`,
      ),
      action(row),
    )
  const text = whenLoaded(brief, (sent) => h('pre', { className: 'reins-code', tabIndex: 0 }, String(sent)))
  return h(
    Modal,
    { open: true, onClose: close, title: t('chain'), closeLabel: t('close'), className: 'reins-handoff-modal' },
    h(
      'div',
      { className: 'reins-handoff' },
      h('ul', { className: 'reins-list' }, chain.toReversed().map(line)),
      hasBrief && h(Section, { title: t('received') }, text),
    ),
  )
}

/** In the header; and, as `opening`, where the brief's own turn would else be blank. @param {Props & {opening?: boolean}} props */
export function GenerationButton({ sessionId, open, opening }) {
  const t = useWords(WORDS)
  const [shown, setShown] = React.useState(false)
  const chain = usePlace(sessionId)?.chain ?? []
  const n = chain.findIndex(({ session }) => session === sessionId) + 1
  const made = chain.filter(({ state }) => state !== 'unfinished')
  if (made.length < 2 || (opening && n === 1)) return null
  const onClick = () => setShown(true)
  const inHeader = {
    icon: 'Branch',
    label: t('generationWord'),
    count: n,
    name: t('generation', { n }),
    hint: t('chain'),
  }
  return h(
    React.Fragment,
    null,
    opening
      ? h('div', null, h(Button, { variant: 'outline', size: 'sm', onClick }, t('opening')))
      : h(HeaderButton, { ...inHeader, onClick }),
    shown && h(ChainDialog, { sessionId, open, chain, close: () => setShown(false) }),
  )
}

/** Says that a handoff is coming or under way, or that the work goes on elsewhere. @param {Props} props */
export function Notice({ sessionId, open }) {
  const t = useWords(WORDS)
  const place = usePlace(sessionId)
  const { run, busy, error } = useAction()
  /** @param {keyof typeof WORDS} words @param {import('react').ReactNode[]} actions */
  const notice = (words, ...actions) =>
    h(
      'div',
      { className: 'reins-row reins-handoff-notice', role: 'status' },
      h('span', { className: 'reins-grow' }, t(words)),
      ...actions,
    )
  /** @param {keyof typeof WORDS} words @param {string} variant @param {() => void} onClick */
  const button = (words, variant, onClick) => h(Button, { variant, size: 'sm', disabled: busy, onClick }, t(words))
  if (!place) return null
  if (place.handing_off) {
    const cancel = () => run(() => call('handoff.cancel', { session: sessionId }))
    const now = place.handing_off === 'now'
    return notice(
      now ? 'underWay' : 'afterStep',
      button(now ? 'stop' : 'cancel', 'outline', cancel),
      h(Failure, { error }),
    )
  }
  const back = h(Restore, { onClick: () => restore(sessionId, open) })
  if (place.current !== sessionId)
    return notice(
      'movedOn',
      back,
      button('open', 'primary', () => open(place.current)),
    )
  const head = place.chain.findLast(({ state }) => state === 'current' || state === 'restored')
  if (!head || head.session === sessionId || !place.chain.some(({ session }) => session === sessionId)) return null
  return notice(
    'leftBehind',
    button('open', 'outline', () => open(head.session)),
  )
}
