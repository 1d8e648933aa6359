import { remember } from '../../actions/remember'
import { optionalFlag, optionalPaths, optionalText, optionalTexts, text } from '../argument-types'
import { defineTool, QUOTED, type Tool } from '../tool'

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
    paths: optionalPaths('Repo paths it concerns'),
    evidence: optionalTexts('path[:from-to], symbol, sha, answer id or URL; it goes stale with them'),
    supersedes: optionalTexts('Ids of facts it replaces'),
    personal: optionalFlag('About the user: for every repo, never shared'),
    workspace: optionalFlag("For all this workspace's repos"),
  },
  run: async (context, input) => {
    const data = await remember(context, input)
    const said = [`Remembered as ${data.id}.`, data.message].filter(Boolean).join('\n')
    // The message quotes the facts that this one replaces or may contradict.
    return { data, text: said, notes: [data.message && QUOTED] }
  },
})
