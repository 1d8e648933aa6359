import * as z from 'zod/mini'
import { remember } from '../../actions/remember'
import { defineTool, described, optionalText, optionalTexts, type Tool, text } from '../tool'

/** Listed as an array, which every host accepts; a lone string is taken too. */
function texts(description: string): z.ZodMiniOptional<z.ZodMiniType<string[]>> {
  const list = z.pipe(
    z.transform((given) => (typeof given === 'string' ? [given] : given)),
    z.array(z.string()),
  )
  z.globalRegistry.add(list, { description, type: 'array', items: { type: 'string' } })
  return z.optional(list)
}

export const rememberTool: Tool = defineTool({
  name: 'remember',
  description:
    'Save a decision, constraint or pitfall for every later agent. One self-contained sentence, with the reason.',
  effect: 'writes',
  input: {
    fact: text('The sentence'),
    about: optionalText('A file, folder, symbol or topic'),
    kind: optionalText('decision, constraint, procedure, pitfall, state or fact'),
    key: optionalText('A name; replaces the fact that has it'),
    paths: optionalTexts('Repo paths it concerns'),
    evidence: texts('path[:from-to], symbol, sha, answer id or URL; it goes stale with them'),
    supersedes: texts('Ids of facts it replaces'),
    personal: z.optional(described(z.boolean(), 'About the user: for every repo, never shared')),
  },
  run: async (context, input) => {
    const data = await remember(context, input)
    return { data, text: [`Remembered as ${data.id}.`, data.message].filter(Boolean).join('\n') }
  },
})
