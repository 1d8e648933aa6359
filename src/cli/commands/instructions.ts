import type { InstructionsParameters } from '../../actions/agents/instructions'
import { instructions } from '../../actions/agents/instructions'
import { LIMITS } from '../../limits'
import { counted } from '../../text/phrases'
import type { Body } from '../command'
import { outcome } from '../command'
import { readInput } from '../read-input'

/** Four bytes to a character at most, so the limit on characters is the one that speaks. */
const MAX_BYTES = LIMITS.factCharacters * 4

export const body: Body<Omit<InstructionsParameters, 'text'>> = async ({
  context,
  args: [file],
  options: { scope, local, clear },
  terminal,
}) => {
  const hint = 'Name a Markdown file, or - to read stdin.'
  const text =
    file === undefined ? undefined : await readInput(file, { cwd: context.cwd, maxBytes: MAX_BYTES, hint })
  const result = await instructions(context, { scope, local, clear, text })
  for (const warning of result.warnings) terminal.notice(warning)
  const name = `${result.local ? 'local ' : ''}${result.scope} instructions`
  if (text !== undefined)
    return outcome(
      result,
      (set) =>
        `Set the ${name}: ${counted(set.text.length, 'character')}. They now open ${set.scope === 'personal' ? 'every brief' : 'the briefs in its repos'}.`,
    )
  if (clear) return outcome(result, () => `Cleared the ${name}.`)
  // On stderr, so that `knos instructions > file` gives just the text to edit.
  if (!result.text) terminal.notice(`There are no ${name}. Set them with \`knos instructions <file>\`.`)
  return outcome(result, (shown) => shown.text)
}
