/** The rules panel, opened from a session's header or by `/rules`. */
import { Button, fill, h, Icon, Modal, React } from '../kit/dsh.js'
import { Empty, Failure, whenLoaded } from '../kit/pieces.js'
import { call, useAction, useQuery } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { Rule, RuleForm } from './rule.js'
import { WORDS } from './words.js'

/** @import { Dsh, Words } from '../types.js' */
/** @import { Row } from './rule.js' */
/** @typedef {{rules: Row[], ended: Row[], warning: Words | null}} View */

/** @param {{session: string, view: View}} props */
function Lists({ session, view }) {
  const t = useWords(WORDS)
  /** @param {Row[]} rows */
  const list = (rows) =>
    h(
      'ul',
      { className: 'reins-list' },
      rows.map((row) => h(Rule, { key: row.id, session, row })),
    )
  return h(
    React.Fragment,
    null,
    view.warning && h('p', { className: 'reins-rules-warning', role: 'alert' }, t(view.warning)),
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

/** @param {{session: string, query: ReturnType<typeof useQuery<View>>, onClose: () => void}} props */
function Panel({ session, query, onClose }) {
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
  /** @param {{sessionId: string}} props */
  function Opener({ sessionId: session }) {
    const t = useWords(WORDS)
    const [open, setOpen] = React.useState(false)
    /** @type {ReturnType<typeof useQuery<View>>} */
    const query = useQuery('rules.view', { session }, { on: ['rules'] })
    React.useEffect(() => {
      /** @param {string} where @param {string} name @param {{kind: string}} result */
      const onCommand = (where, name, result) => {
        if (where === session && name === 'rules' && result.kind === 'success') setOpen(true)
      }
      const stop = ctx.on('command/executed', onCommand)
      return () => void stop()
    }, [session])
    const count = query.data?.rules.length ?? 0
    const label = t('count', { n: count })
    const icon = h(Icon, { name: 'Pin' })
    return h(
      React.Fragment,
      null,
      h(Button, { size: 'sm', icon, title: label, 'aria-label': label, onClick: () => setOpen(true) }, count || null),
      open && h(Panel, { session, query, onClose: () => setOpen(false) }),
    )
  }
  fill(ctx, { name: 'conversation.session.header.utilities', id: 'reins-rules', order: 40 }, Opener)
}
