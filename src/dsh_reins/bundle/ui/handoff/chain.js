/** A session's place in its chain: a button in its header, and a notice in one that has moved on. */
import { Button, h, Modal, React } from '../kit/dsh.js'
import { HeaderButton } from '../kit/header.js'
import { Badge, Failure, Section, whenLoaded } from '../kit/pieces.js'
import { call, useAction, useQuery } from '../kit/rpc.js'
import { formatTime, useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @typedef {'current' | 'retired' | 'restored' | 'waiting' | 'unfinished'} State */
/** @typedef {{session: string, generation: number, state: State, source: string | null, time: number | null, by: 'pressure' | 'agent' | 'user' | null}} Generation */
/** @typedef {{sessionId: string, open: (session: string) => void}} Props */

/** @param {string} session @returns {{chain: Generation[], current: string} | undefined} */
const usePlace = (session) => useQuery('handoff.place', { session }, { on: ['handoff'] }).data

/** @param {{session: string, open: Props['open']}} props */
function Restore({ session, open }) {
  const t = useWords(WORDS)
  const { run, busy, error } = useAction()
  const onClick = () => run(async () => open(await call('handoff.restore', { session })))
  return h(
    React.Fragment,
    null,
    h(Button, { variant: 'outline', size: 'sm', disabled: busy, onClick }, t('restore')),
    h(Failure, { error }),
  )
}

/** @param {Props & {chain: Generation[], close: () => void}} props */
function ChainDialog({ sessionId, open, chain, close }) {
  const t = useWords(WORDS)
  const hasBrief = chain.some(({ session, source }) => session === sessionId && source)
  const brief = useQuery('handoff.brief', { session: sessionId }, { enabled: hasBrief })
  /** @param {string} session */
  const go = (session) => {
    close()
    open(session)
  }
  /** @param {Generation} row */
  function action({ session, state }) {
    if (state === 'retired' || state === 'waiting') return h(Restore, { session, open: go })
    if (session === sessionId || state === 'unfinished') return null
    return h(Button, { variant: 'outline', size: 'sm', onClick: () => go(session) }, t('open'))
  }
  /** @param {Generation} row */
  const line = (row) =>
    h(
      'li',
      { key: row.session, className: 'reins-row' },
      h('span', null, t('generation', { n: row.generation })),
      row.session === sessionId ? h(Badge, { tone: 'info' }, t('here')) : h(Badge, null, t(row.state)),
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
  if (chain.length < 2 || (opening && n === 1)) return null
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

/** @param {Props} props */
export function MovedOn({ sessionId, open }) {
  const t = useWords(WORDS)
  const current = usePlace(sessionId)?.current ?? sessionId
  if (current === sessionId) return null
  return h(
    'div',
    { className: 'reins-row reins-handoff-moved', role: 'status' },
    h('span', { className: 'reins-grow' }, t('movedOn')),
    h(Restore, { session: sessionId, open }),
    h(Button, { variant: 'primary', size: 'sm', onClick: () => open(current) }, t('open')),
  )
}
