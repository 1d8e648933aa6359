import type { Status } from '../../../src/actions/status'
import { SOURCE_KINDS } from '../../../src/reply'
import { grouped } from '../../../src/text/phrases'
import { figures } from '../../parts/layout'

const SOURCES = {
  commit: 'Commits',
  session: 'Session turns',
  file: 'Files',
  symbol: 'Symbols',
  fact: 'Facts',
}

/** Returns how much the memory holds from each source. */
export function sourceFigures({ counts, private: hidden }: Status): HTMLElement {
  return figures(
    SOURCE_KINDS.map((kind) => [
      SOURCES[kind],
      counts[kind],
      hidden[kind] ? `${grouped(hidden[kind])} private` : '',
    ]),
  )
}

export function tierFigures({ tiers }: Status): HTMLElement {
  return figures([
    ['Journal', tiers.journal, 'as it was written'],
    ['Warm', tiers.warm, 'current records'],
    ['Hot', tiers.hot, 'live claims'],
    ['Reference', tiers.reference, 'written once'],
    ['Archive', tiers.archive, 'out of answers'],
  ])
}
