import * as z from 'zod/mini'

export const text = z.string()
export const texts = z.array(text)
export const optional = {
  text: z.optional(text),
  texts: z.optional(texts),
  flag: z.optional(z.boolean()),
  count: z.optional(z.number()),
}
