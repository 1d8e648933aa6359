import type { Context } from '../access/context'
import { printableData } from '../text/printable'
import type { Style, Terminal } from './terminal'

/** One run of a command. */
export type Invocation<Options> = {
  context: Context
  /** The arguments, with any list among them flattened. */
  args: string[]
  options: Options
  terminal: Terminal
  /** Prints a result before the command ends, for one that goes on running. */
  report: (outcome: Outcome) => void
}

/** What a command has to say: `--json` prints the data, and otherwise it is rendered. */
export type Outcome = { data: object; text: (style: Style) => string; failed: boolean; trouble?: Trouble }

/** Why a command could not do its job, and what to do next. */
export type Trouble = { message: string; hint: string }

/** The body of a command. It returns nothing if it has reported already. */
export type Body<Options = object> = (invocation: Invocation<Options>) => Promise<Outcome | undefined>

/** Returns an outcome. `render` gets the data with terminal control codes removed, so it may quote any of it. */
export function outcome<Data extends object>(
  data: Data,
  render: (data: Data, style: Style) => string,
  failed: boolean = false,
): Outcome {
  return { data, text: (style) => render(printableData(data), style), failed }
}

/** Returns a failure that reads like any other error, while `--json` still prints the command's usual reply. */
export function refusal(data: object, trouble: Trouble): Outcome {
  return { data, text: () => '', failed: true, trouble }
}
