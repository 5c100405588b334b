/** The small parts that every screen shares. */
import { Button, h, Icon, React } from './dsh.js'
import { CallError } from './rpc.js'
import { useWords } from './words.js'

/** @import { ReactNode } from 'react' */
/** @import { Table } from '../types.js' */

/** @satisfies {Table} */
const WORDS = {
  loading: ['Loading…', '加载中…'],
  retry: ['Try again', '重试'],
  copy: ['Copy', '复制'],
  copied: ['Copied', '已复制'],
}

export function Loading() {
  return h('p', { className: 'reins-empty', role: 'status' }, useWords(WORDS)('loading'))
}

/** @param {{children?: ReactNode}} props */
export const Empty = ({ children }) => h('p', { className: 'reins-empty' }, children)

/** Draws nothing without an error. @param {{error?: Error, retry?: () => void}} props */
export function Failure({ error, retry }) {
  const t = useWords(WORDS)
  if (!error) return null
  return h(
    'div',
    { className: 'reins-failure', role: 'alert' },
    h('span', null, error instanceof CallError ? t(error.text) : error.message),
    retry && h(Button, { variant: 'outline', size: 'sm', onClick: retry }, t('retry')),
  )
}

/**
 * A query's failure, its wait, or what `draw` makes of its data.
 * @template T
 * @param {{data: T | undefined, error?: Error, reload: () => void}} query @param {(data: T) => ReactNode} draw
 */
export function whenLoaded({ data, error, reload }, draw) {
  if (error) return h(Failure, { error, retry: reload })
  return data === undefined ? h(Loading) : draw(data)
}

/** @param {{tone?: 'ok' | 'warn' | 'fail' | 'info' | 'plain', title?: string, children?: ReactNode}} props */
export const Badge = ({ tone = 'plain', title, children }) =>
  h('span', { className: 'reins-badge', 'data-tone': tone, title }, children)

/** @param {{title: string, actions?: ReactNode, children?: ReactNode}} props */
export const Section = ({ title, actions, children }) =>
  h(
    'section',
    { className: 'reins-section', 'aria-label': title },
    h('header', null, h('h2', null, title), actions),
    children,
  )

/** @param {{text: string, label?: string}} props */
export function CopyButton({ text, label }) {
  const t = useWords(WORDS)
  const [copied, setCopied] = React.useState('')
  const onClick = () => navigator.clipboard.writeText(text).then(() => setCopied(text), console.error)
  const done = copied === text
  const icon = h(Icon, { name: done ? 'Check' : 'Copy', size: 14 })
  return h(
    Button,
    { variant: 'outline', size: 'sm', icon, onClick, onBlur: () => setCopied('') },
    done ? t('copied') : (label ?? t('copy')),
  )
}

/** Keeps a crash inside the part that crashed. @extends {React.Component<{children?: ReactNode}, {error?: Error}>} */
export class Contained extends React.Component {
  /** @type {{error?: Error}} */
  state = {}

  /** @param {Error} error */
  static getDerivedStateFromError(error) {
    return { error }
  }

  render() {
    const { error } = this.state
    return error ? h(Failure, { error, retry: () => this.setState({ error: undefined }) }) : this.props.children
  }
}
