/** Shows what a rollback would do, and asks. */
import { Button, h, Modal, React } from '../kit/dsh.js'
import { Failure, whenLoaded } from '../kit/pieces.js'
import { call, useAction, useQuery } from '../kit/rpc.js'
import { useWords } from '../kit/words.js'
import { WORDS } from './words.js'

/** @import { Words } from '../types.js' */

/** @param {{id: number, onClose: () => void}} props */
export function RollbackDialog({ id, onClose }) {
  const t = useWords(WORDS)
  /** @type {ReturnType<typeof useQuery<Words[]>>} */
  const query = useQuery('plugin_page.preview', { id }, { on: ['plugins'] })
  const { busy, error, run } = useAction()
  const start = () => run(() => call('plugin_page.start', { action: 'rollback', target: String(id) }).then(onClose))
  const footer = h(
    React.Fragment,
    null,
    h(Button, { variant: 'outline', onClick: onClose }, t('cancel')),
    h(Button, { variant: 'primary', disabled: busy || !query.data, onClick: start }, t('rollBack')),
  )
  /** @param {Words[]} lines */
  const draw = (lines) => h('ul', null, ...lines.map((line) => h('li', null, t(line))))
  return h(
    Modal,
    { open: true, onClose, title: t('rollBackTo', { id }), closeLabel: t('close'), footer },
    h(
      'div',
      { className: 'reins-plugin-preview' },
      whenLoaded(query, draw),
      h('p', { className: 'reins-muted' }, t('canUndo')),
      h(Failure, { error }),
    ),
  )
}
