/** What the panel shows for each session. Typed text outlives the panel, and the page. */
import { React } from '../kit/dsh.js'
import { call, onEvent, useQuery } from '../kit/rpc.js'
import { save, saved } from '../kit/saved.js'
import { Shared, useShared } from '../kit/shared.js'

/** @typedef {{turn?: number, quote?: string, node?: string, occurrence?: number}} About */
/** aside/records.py's Aside. @typedef {Required<About> & {id: string, parent: string, title: string, created: number, archived: boolean}} Aside */
/** @typedef {{data?: Aside[], error?: Error}} Listing */

export const isAsideId = (/** @type {string | undefined} */ session) => Boolean(session?.startsWith('aside-'))
export const zone = () => Intl.DateTimeFormat().resolvedOptions().timeZone

/** @param {string} owner An aside, or the session of one that has not begun. @returns {{text: string, about: About} | undefined} */
const unsent = (owner) => saved(`aside.v1.unsent.${owner}`)
/** @param {string} owner @param {{text: string, about: About}} [typed] */
const saveUnsent = (owner, typed) => save(`aside.v1.unsent.${owner}`, typed)
/** Stands for an aside's id while it has none. */
const NEW = 'new'

const version = new Shared(0)
const changed = () => version.set(version.read() + 1)

/** One aside as the user is writing to it. Until its first question is sent there is no session, and no `aside`. */
export class Chat {
  text = ''
  /** Questions on their way to DSH. @type {string[]} */
  sending = []
  /** @type {Error | undefined} */
  error
  /** Set when the user asks for this chat, so that a reload does not take the focus. */
  wantsFocus = false
  #queue = Promise.resolve()

  /** @param {string} session @param {About} about @param {Aside} [aside] */
  constructor(session, about, aside) {
    this.session = session
    this.about = about
    this.aside = aside
    this.text = unsent(aside?.id ?? session)?.text ?? ''
  }

  /** @param {Partial<Pick<Chat, 'text' | 'about' | 'error' | 'sending'>>} fields */
  set(fields) {
    Object.assign(this, fields)
    const { text, about } = this
    // A newer draft of this session may have taken its place.
    const owner = this.aside?.id ?? (drafts.get(this.session) === this && this.session)
    if (owner) saveUnsent(owner, text || (about.quote && !this.aside) ? { text, about } : undefined)
    changed()
  }

  /** In order: a second question must wait for the session that the first one makes. @param {string} text */
  send(text) {
    this.#queue = this.#queue
      .then(() => this.#deliver(text))
      .catch((error) => this.set({ error, text: [this.text, text].filter(Boolean).join('\n') }))
      .then(() => this.set({ sending: this.sending.slice(1) }))
    this.set({ error: undefined, sending: [...this.sending, text] })
  }

  /** @param {string} text */
  async #deliver(text) {
    if (this.aside) return call('aside.ask', { aside: this.aside.id, text, zone: zone() })
    const aside = await call('aside.start', { ...this.about, session: this.session, text, zone: zone() })
    this.aside = aside
    chats.set(aside.id, this)
    if (drafts.get(this.session) === this && drafts.delete(this.session)) saveUnsent(this.session)
    if (shown.get(this.session) === this) show(this.session, this)
  }
}

/** By aside. @type {Map<string, Chat>} */
const chats = new Map()
/** By session. @type {Map<string, Chat>} */
const drafts = new Map()
/** By session; undefined shows the list. @type {Map<string, Chat | undefined>} */
const shown = new Map()
const storageKey = (/** @type {string} */ session) => `reins.aside.v1.${session}`

/** @param {string} session @param {Chat} [chat] */
export function show(session, chat) {
  shown.set(session, chat)
  chat?.set({})
  if (chat) sessionStorage.setItem(storageKey(session), chat.aside?.id ?? NEW)
  else sessionStorage.removeItem(storageKey(session))
  changed()
}

/** @param {string} session @param {Aside} aside */
export function chatOf(session, aside) {
  const chat = chats.get(aside.id) ?? new Chat(session, {}, aside)
  chats.set(aside.id, chat)
  return chat
}

/** A new aside, which takes over any text typed for one and never sent. @param {string} session @param {About} [about] */
export function draft(session, about = {}) {
  const chat = new Chat(session, about)
  chat.text = drafts.get(session)?.text ?? chat.text
  drafts.set(session, chat)
  return chat
}

/** @param {string} session @param {Aside[]} [asides] */
export function useShown(session, asides) {
  useShared(version)
  const beforeReload = sessionStorage.getItem(storageKey(session))
  if (!shown.has(session) && beforeReload === NEW) shown.set(session, draft(session, unsent(session)?.about))
  if (shown.has(session)) return shown.get(session)
  const before = asides?.find(({ id }) => id === beforeReload)
  return before && chatOf(session, before)
}

/** Every answer on screen lists its asides, so they share one query. @type {Map<string, ReturnType<typeof listingOf>>} */
const listings = new Map()

/** @param {string} session */
function listingOf(session) {
  /** @type {Set<() => void>} */
  const listeners = new Set()
  /** @type {Listing} */
  let state = {}
  /** @type {(() => void)[]} */
  let stops = []
  let latest = 0
  async function reload() {
    const mine = ++latest
    const next = await call('aside.listed', { session }).then(
      (data) => ({ data }),
      (error) => ({ data: state.data, error }),
    )
    if (mine !== latest) return
    state = next
    for (const listener of listeners) listener()
  }
  /** @param {() => void} listener */
  function subscribe(listener) {
    if (listeners.add(listener).size === 1) {
      stops = ['connected', 'worker', 'asides'].map((topic) => onEvent(topic, reload))
      void reload()
    }
    return () => {
      listeners.delete(listener)
      if (listeners.size === 0) for (const stop of stops) stop()
    }
  }
  return { subscribe, reload, read: () => state }
}

/** @param {string} session */
export function useAsides(session) {
  const listing = listings.get(session) ?? listingOf(session)
  listings.set(session, listing)
  const { data, error } = React.useSyncExternalStore(listing.subscribe, listing.read)
  return { data, error, reload: listing.reload }
}

/** Those asked in sessions that DSH does not list, since they have had no turn. @returns {Aside[]} */
export const useUnlisted = () =>
  /** @type {Aside[] | undefined} */ (useQuery('aside.of_empty_sessions', {}, { on: ['asides'] }).data) ?? []
