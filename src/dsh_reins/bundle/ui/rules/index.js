/** The rules panel, opened from a session's header or by `/rules`. */
import { Button, fill, h, Modal, React } from '../kit/dsh.js'
import { addToHeader, HeaderButton } from '../kit/header.js'
import { Empty, Failure, whenLoaded } from '../kit/pieces.js'
import { call, useAction, useQuery } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { Rule, RuleForm } from './rule.js'
import { WORDS } from './words.js'

/** @import { Dsh, Words } from '../types.js' */
/** @import { Row } from './rule.js' */
/** @typedef {{rules: Row[], ended: Row[], warning: Words | null, reviewed: boolean}} View */

/** @param {string} session @returns {ReturnType<typeof useQuery<View>>} */
const useView = (session) => useQuery('rules.view', { session }, { on: ['rules'] })

/** @param {{session: string, view: View}} props */
function Lists({ session, view }) {
  const t = useWords(WORDS)
  /** @param {Row[]} rows */
  const list = (rows) =>
    h(
      'ul',
      { className: 'reins-list' },
      rows.map((row) => h(Rule, { key: row.id, session, row, reviewed: view.reviewed })),
    )
  return h(
    React.Fragment,
    null,
    view.warning && h('p', { className: 'reins-rules-warning', role: 'alert' }, t(view.warning)),
    !view.reviewed && h('p', { className: 'reins-rules-warning' }, t('noReview')),
    view.rules.length ? list(view.rules) : h(Empty, null, t('none')),
    view.ended.length > 0 &&
      h(
        'details',
        { className: 'reins-rules-ended' },
        h('summary', { className: 'reins-muted' }, t('ended', { n: view.ended.length })),
        list(view.ended),
      ),
  )
}

/** @param {{session: string, onClose: () => void}} props */
function Panel({ session, onClose }) {
  const query = useView(session)
  const t = useWords(WORDS)
  const scan = useAction()
  const onClick = () => scan.run(() => call('rules.scan', { session }))
  const footer = h(Button, { variant: 'outline', disabled: scan.busy, onClick }, t(scan.busy ? 'scanning' : 'scan'))
  return h(
    Modal,
    { open: true, onClose, title: t('title'), closeLabel: t('close'), className: 'reins-rules', footer },
    h(
      'div',
      { className: 'reins-section' },
      h('div', { className: 'reins-muted' }, t('intro')),
      h(
        'div',
        { className: 'reins-rules-scroll' },
        whenLoaded(query, (view) => h(Lists, { session, view })),
      ),
      h(RuleForm, { label: t('newRule'), submit: t('add'), send: (text) => call('rules.add', { session, text }) }),
      h(Failure, { error: scan.error }),
    ),
  )
}

/** @param {Dsh} ctx */
export function attach(ctx) {
  /** @type {(session: string) => void} */
  let show = () => {}

  /** Not in the header, which DSH does not draw in an empty session. */
  function Overlay() {
    const [session, setSession] = React.useState('')
    React.useEffect(() => {
      show = setSession
      /** @param {string} where @param {string} name @param {{kind: string}} result */
      const onCommand = (where, name, result) => {
        if (name === 'rules' && result.kind === 'success') setSession(where)
      }
      const stop = ctx.on('command/executed', onCommand)
      return () => void stop()
    }, [])
    return session ? h(Panel, { key: session, session, onClose: () => setSession('') }) : null
  }

  /** @param {{sessionId: string}} props */
  function Opener({ sessionId: session }) {
    const t = useWords(WORDS)
    const count = useView(session).data?.rules.length ?? 0
    const name = t('count', { n: count })
    return h(HeaderButton, { icon: 'Pin', label: t('label'), count, name, onClick: () => show(session) })
  }

  fill(ctx, { name: 'shell.overlay', id: 'reins-rules' }, Overlay)
  addToHeader(ctx, 'rules', Opener)
}
