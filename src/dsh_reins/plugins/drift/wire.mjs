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

/** A plugin's service can offer methods that no list has. The gateway finds them by their marks. @param {Dsh} ctx */
async function unlisted(ctx) {
  const { remoteMethods } = await ctx.get('loader').import('@deepseek-ai/dsh-typert-protocol')
  const services = Object.keys(ctx.reflect.props).filter((name) => ctx.reflect.props[name].type === 'service')
  return services.flatMap((name) => {
    try {
      const { namespace, service } = ctx.get(name).typertRemote
      return remoteMethods(service).map((/** @type {Dsh} */ mark) => {
        const method = mark.exportName ?? mark.method
        return ctx.get('typertGateway').resolveDescriptor(namespace, method, `${namespace}/${method}`)
      })
    } catch {
      return [] // It offers none, or none that the gateway would serve.
    }
  })
}

/** @param {Dsh} ctx */
async function methods(ctx) {
  const listed = ctx.get('typert')?.local?.list?.() ?? []
  const all = new Map()
  for (const each of listed.length ? [...(await unlisted(ctx)), ...listed] : []) {
    all.set(`${each.namespace}/${each.method}`, each)
  }
  return Object.fromEntries([...all].map(([name, each]) => [name, describe(each)]))
}

/** @param {Dsh} ctx */
export function apply(ctx) {
  /** @param {object} report */
  const write = (report) => writeFileSync(new URL('wire.json', import.meta.url), JSON.stringify(report))
  ctx.get('appReady').onReady(() =>
    methods(ctx).then(
      (found) => write({ methods: found }),
      (error) => write({ error: String(error) }),
    ),
  )
}
