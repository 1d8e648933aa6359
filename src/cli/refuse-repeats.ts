import type { Command, Option } from 'commander'
import { KnosError } from '../errors'

/** Every flag of these commands has a say in who gets what, bar the harmless ones. */
const GROUPS = ['Privacy:', 'Sharing:', 'Selling:']
const HARMLESS = ['limit', 'since', 'port', 'rate']
/** In any other command, only these do. */
const ELSEWHERE = ['from', 'about']

/** Makes a flag that takes one value refuse a second, where commander would quietly keep the last. */
export function refuseRepeats(program: Command): void {
  const given = new Map<string, { option: Option; values: Set<string> }>()
  const listen = (command: Command): void => {
    for (const option of command.options)
      command.on(`option:${option.name()}`, (value?: string) => {
        const values = given.get(option.attributeName())?.values ?? new Set()
        given.set(option.attributeName(), { option, values: values.add(value ?? `${option.long}`) })
      })
    command.commands.forEach(listen)
  }
  listen(program)

  program.hook('preAction', (_, command) => {
    const top = command.parent === program ? command : command.parent
    const isGuarded = GROUPS.includes(top?.helpGroup() ?? '')
    for (const [name, { option, values }] of given) {
      const matters = isGuarded ? !HARMLESS.includes(name) : ELSEWHERE.includes(name)
      if (matters && values.size > 1 && !Array.isArray(command.getOptionValue(name)))
        throw repeated(option, [...values])
    }
  })
}

/** The values are not repeated back, since an RPC URL may hold a key. */
function repeated({ long, short, required }: Option, values: readonly string[]): KnosError {
  const cause = required
    ? `${long ?? short} takes one value, and was given ${values.length}.`
    : `${values.join(' and ')} contradict each other.`
  return new KnosError('usage', `${cause} Nothing was done.`, {
    hint: required ? 'Give one, or run the command once for each.' : 'Give one of them.',
  })
}
