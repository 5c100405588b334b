/** A row in a trial's DSH that writes down each method of the web API, with the schemas that the gateway parses by. */
import { writeFileSync } from 'node:fs'

/** @import { Dsh } from '../../bundle/host/types.js' */

/**
 * The ready-made `jsonSchema` calls every object open, though the parser drops what it does not know.
 * A value that is not parsed has the empty schema, which takes anything.
 * @param {Dsh} codec @param {'input' | 'output'} io
 */
const schemaOf = (codec, io) => codec?.create?.().toJSONSchema({ io, unrepresentable: 'any' }) ?? {}

/** @param {Dsh} descriptor */
function describe({ parameters, invocation, result, mode }) {
  /** @type {Dsh[]} */
  const all = invocation.kind === 'context' ? [invocation, ...parameters] : parameters
  const needed = all.filter((each) => !(each.source === 'json' && (each.acceptsUndefined || !each.codec.create)))
  return {
    args: Object.fromEntries(all.map(({ wire, codec }) => [wire, schemaOf(codec, 'input')])),
    required: needed.map(({ wire }) => wire),
    result: schemaOf(result, 'output'),
    stream: mode === 'stream',
  }
}

/**
 * A plugin's service can offer methods that no list has. The gateway finds them by their marks.
 * @param {Dsh} ctx @param {Dsh} protocol
 */
function unlisted(ctx, protocol) {
  if (protocol instanceof Error) throw protocol
  const services = Object.keys(ctx.reflect.props).filter((name) => ctx.reflect.props[name].type === 'service')
  return services.flatMap((name) => {
    try {
      const { namespace, service } = ctx.get(name).typertRemote
      return protocol.remoteMethods(service).map((/** @type {Dsh} */ mark) => {
        const method = mark.exportName ?? mark.method
        return ctx.get('typertGateway').resolveDescriptor(namespace, method, `${namespace}/${method}`)
      })
    } catch {
      return [] // It offers none, or none that the gateway would serve.
    }
  })
}

/** @param {Dsh} ctx @param {Dsh} protocol */
function methods(ctx, protocol) {
  const listed = ctx.get('typert')?.local?.list?.() ?? []
  const all = new Map()
  for (const each of listed.length ? [...unlisted(ctx, protocol), ...listed] : []) {
    all.set(`${each.namespace}/${each.method}`, each)
  }
  return Object.fromEntries([...all].map(([name, each]) => [name, describe(each)]))
}

/** The trial may end as soon as DSH is ready, so nothing is awaited after that. @param {Dsh} ctx */
export async function apply(ctx) {
  const load = async () => ctx.get('loader').import('@deepseek-ai/dsh-typert-protocol')
  const protocol = await load().catch((error) => error)
  /** @param {object} report */
  const write = (report) => writeFileSync(new URL('wire.json', import.meta.url), JSON.stringify(report))
  ctx.get('appReady').onReady(() => {
    try {
      write({ methods: methods(ctx, protocol) })
    } catch (error) {
      write({ error: String(error) })
    }
  })
}
