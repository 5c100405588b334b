/** Small values that outlive a reload, such as unsent text. A full or damaged store loses only that convenience. */

/** @param {string} key @returns {any} */
export function saved(key) {
  try {
    return JSON.parse(localStorage.getItem(`reins.${key}`) ?? 'null') ?? undefined
  } catch {
    return undefined
  }
}

/** Undefined forgets it. @param {string} key @param {unknown} [value] */
export function save(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(`reins.${key}`)
    else localStorage.setItem(`reins.${key}`, JSON.stringify(value))
  } catch (error) {
    console.warn('Reins could not save a draft:', error)
  }
}
