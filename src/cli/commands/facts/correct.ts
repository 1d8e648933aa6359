import { correctFact } from '../../../actions/facts/correct-fact'
import { type Body, outcome } from '../../command'
import { lines } from '../../render/layout'

/** A flag is false when it was given as `--no-…`. */
type Options = {
  kind?: string
  about?: string | false
  key?: string | false
  path?: string[] | false
  evidence?: string[] | false
}

export const body: Body<Options> = async ({ context, args: [id = '', ...words], options }) => {
  const { kind, about, key, path, evidence } = options
  const result = await correctFact(context, {
    id,
    fact: words.length > 0 ? words.join(' ') : undefined,
    kind,
    about: about === false ? '' : about,
    key: key === false ? '' : key,
    paths: path === false ? [] : path,
    evidence: evidence === false ? [] : evidence,
  })
  return outcome(result, ({ id, status, message }) =>
    lines(status === 'confirmed' ? `Confirmed ${id}.` : `Corrected, as ${id}.`, message),
  )
}
