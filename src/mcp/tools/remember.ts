import { remember } from '../../actions/remember'
import { defineTool, optionalText, optionalTexts, type Tool, text } from '../tool'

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
  },
  run: async (context, input) => {
    const data = await remember(context, input)
    return { data, text: `Remembered as ${data.id}.` }
  },
})
