/** Whether this DSH has what Reins needs: its services, and the methods that we wrap. */

/** @import { Dsh } from './types.js' */

const PENDING = 0 // A fiber's state.
/** Read with `ctx.get` for every call, so no fiber waits for them. */
const READ_FOR_EACH_CALL = ['sessions', 'sessionProjections', 'sandboxPolicy', 'workingDirectory']

/** The methods that `wrap` did not find, as `service.method`. @type {Set<string>} */
export const missingMethods = new Set()

/** @param {Dsh} fiber @param {Dsh} ancestor */
function isBeneath(fiber, ancestor) {
  while (fiber.uid !== ancestor.uid && fiber.parent.fiber.uid !== fiber.uid) fiber = fiber.parent.fiber
  return fiber.uid === ancestor.uid
}

/**
 * Why each missing piece counts as missing, by its name. Ask once DSH has started. A profile with no web server
 * lacks many services by design, so there only those that every call needs count.
 * @param {Dsh} ctx Our plugin's own. @returns {Record<string, string>}
 */
export function missingPieces(ctx) {
  const fibers = ctx.get('webServer') ? [...ctx.registry.values()].flatMap((runtime) => [...runtime.fibers]) : []
  const waiting = fibers.filter((fiber) => fiber.state === PENDING && isBeneath(fiber, ctx.fiber))
  const services = [...READ_FOR_EACH_CALL, ...waiting.flatMap((fiber) => Object.keys(fiber.inject))]
  return Object.fromEntries([
    ...services.filter((name) => !ctx.get(name)).map((name) => [name, 'DSH has no such service']),
    ...[...missingMethods].map((name) => [name, 'DSH has no such method']),
  ])
}
