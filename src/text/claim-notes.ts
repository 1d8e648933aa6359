import type { Answer, Held, News } from '../reply'

/** Returns a sentence for each claim. */
export function describeHeld(held: readonly Held[]): string {
  const sentences = held.map(({ topic, by, until, paths }) => {
    const where = paths?.length ? `, and covers ${paths.join(', ')}` : ''
    return `"${topic}" is held by ${by} until ${until}${where}.`
  })
  return sentences.join(' ')
}

/** Returns the line that says who holds what an answer rests on, if anyone does. */
export function heldLine({ heldBy }: Pick<Answer, 'heldBy'>): string[] {
  return heldBy ? [`Held by ${heldBy}, who may be changing it.`] : []
}

/** Returns a sentence for each override that a result tells its caller of. */
export function describeNews({ overrides = [] }: News): string[] {
  return overrides.map(
    ({ topic, by, reason }) =>
      `${by} overrode your claim on "${topic}", and may be editing it too.${reason ? ` Their reason, quoted: "${reason}"` : ''}`,
  )
}
