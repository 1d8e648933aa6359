import type { Language } from './language'
import { c } from './languages/c'
import { cSharp } from './languages/c-sharp'
import { go } from './languages/go'
import { java } from './languages/java'
import { javascript, tsx, typescript } from './languages/javascript'
import { php } from './languages/php'
import { python } from './languages/python'
import { ruby } from './languages/ruby'
import { rust } from './languages/rust'
import { solidity } from './languages/solidity'

export const LANGUAGES: readonly Language[] = [
  typescript,
  tsx,
  javascript,
  python,
  go,
  rust,
  java,
  c,
  cSharp,
  ruby,
  php,
  solidity,
]

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language] as const)),
)

/** Returns the language of a file, by its extension. */
export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(/\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? '')
}
