/** Weighs DSH's live heap, and the part of it that the Reins bundle allocated. */
import { Session } from 'node:inspector/promises'

export const inject = ['connection']

/** The bytes that our code allocated, itself or through a built-in. */
function weigh(node, ours = false) {
  const { url } = node.callFrame
  const mine = url.includes('/dsh-reins/host/') || (ours && (!url || url.startsWith('node:')))
  return node.children.reduce((sum, child) => sum + weigh(child, mine), mine ? node.selfSize : 0)
}

export async function apply(ctx) {
  const session = new Session()
  session.connect()
  await session.post('HeapProfiler.startSampling', { samplingInterval: 8192 })
  async function fetch() {
    await session.post('HeapProfiler.collectGarbage')
    const { profile } = await session.post('HeapProfiler.getSamplingProfile')
    return Response.json({ bundle: weigh(profile.head), dsh: process.memoryUsage().heapUsed })
  }
  ctx.connection.fetch.register({ path: '/api/soak/heap', methods: ['GET'], requestBody: 'buffered', fetch })
}
