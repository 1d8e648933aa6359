import type * as z from 'zod'
import { ownerRefused } from './owner-refused'
import type { Dial } from './transports/transport'

/** Returns an owner's JSON reply if it has the expected shape, and throws their refusal otherwise. */
export async function fetchFromOwner<Shape>(
  dial: Dial,
  shape: z.ZodType<Shape>,
  url: string,
  init?: RequestInit,
): Promise<Shape> {
  const response = await dial(url, init)
  const body: unknown = await response.json().catch(() => undefined)
  const { data } = shape.safeParse(body)
  if (response.ok && data) return data
  throw ownerRefused(url, body, `HTTP ${response.status}, and no knos reply`)
}
