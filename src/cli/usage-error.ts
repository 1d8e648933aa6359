import type { Command, CommanderError } from 'commander'
import { KnosError } from '../errors'

/** Returns commander's complaint in knos's own voice, with the usage of the command that was meant. */
export function usageError(program: Command, { message, code }: CommanderError): KnosError {
  const { command, name, rest } = commandNamed(program, program.args)
  const help = `Run \`${name} --help\`.`
  if (code === 'commander.excessArguments' && command.commands.length > 0)
    return unknownCommand(command, name, rest.find((word) => !word.startsWith('-')) ?? '')

  const [cause = '', suggestion] = message.replace(/^error: /, '').split('\n')
  const hint = suggestion
    ? `${suggestion.slice(1, -1)} ${help}`
    : command === program
      ? help
      : code === 'commander.unknownOption'
        ? `${help} Put -- before text that starts with a dash.`
        : `Usage: ${name} ${command.usage()}. ${help}`
  return new KnosError('usage', cause.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, '.'), {
    hint,
  })
}

/** Returns the deepest command that the leading words name, its full name, and the words that are left. */
export function commandNamed(
  command: Command,
  words: readonly string[],
  name: string = command.name(),
): { command: Command; name: string; rest: readonly string[] } {
  const below = command.commands.find((each) => each.name() === words[0])
  return below
    ? commandNamed(below, words.slice(1), `${name} ${below.name()}`)
    : { command, name, rest: words }
}

function unknownCommand(parent: Command, name: string, word: string): KnosError {
  return new KnosError('usage', `\`${name}\` has no command '${word}'.`, {
    hint: `Use one of: ${parent.commands.map((each) => each.name()).join(', ')}.`,
  })
}
