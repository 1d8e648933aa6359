import { Command, CommanderError } from 'commander'
import { VERSION } from '../version'
import { declareAgents } from './groups/agents'
import { declareBackup } from './groups/backup'
import { declareEval } from './groups/eval'
import { declareMemory } from './groups/memory'
import { declarePrivacy } from './groups/privacy'
import { declareSelling } from './groups/selling'
import { declareSharing } from './groups/sharing'
import { declareTeams } from './groups/teams'
import { refuseRepeats } from './refuse-repeats'
import { fail, run } from './run'
import { Terminal } from './terminal'
import { commandNamed, usageError } from './usage-error'

const FIRST_STEPS = `One memory for every coding agent on this machine, and for a team of them.

Start here, in a git repo:
  knos point                   read its commits, files and agent sessions
  knos connect --write         give your agents the same memory
  knos ask "why did we ...?"   get a cited answer
  knos brief                   see where work stopped
  knos view                    see it all in a browser
  knos team create <name>      start a team, or \`knos join <code>\` for one
  knos demo                    watch it work, offline, in scratch homes

\`knos <command> --help\` shows a command's flags.
`

/** Returns every command, declared but not loaded. */
export function createProgram(): Command {
  const program = new Command('knos')

    .version(VERSION)
    .option('-C <dir>', 'act as if started in this folder')
    .option('--json', 'print one JSON document')
    .option('--verbose', 'show the stack trace of an error')
    .option('--network <name>', 'base-sepolia, base, local or a chain id (KNOS_NETWORK)')
    .option('--rpc-url <urls>', 'JSON-RPC endpoints, comma-separated (KNOS_RPC_URL)')
    .configureHelp({
      showGlobalOptions: true,
      subcommandTerm: (command) =>
        `${command.name()} ${command.usage()}`.replace(/ \[(options|command)]/g, ''),
    })
    .addHelpText('before', FIRST_STEPS)
    .configureOutput({
      outputError: () => {},
      writeOut: (text) => new Terminal(process.env).print(text.trimEnd()),
    })
    .helpCommand(false)
    .exitOverride()
  declareMemory(program.commandsGroup('Memory:'))
  declareEval(program)
  declareBackup(program)
  program
    .command('demo [dir]')
    .description('ask, claim, share and start a team, on the embedded chain')
    .action(run(() => import('./commands/demo')))
  declareAgents(program.commandsGroup('Agents:'))
  declarePrivacy(program.commandsGroup('Privacy:'))
  declareSharing(program.commandsGroup('Sharing:'))
  declareTeams(program.commandsGroup('Teams:'))
  declareSelling(program.commandsGroup('Selling:'))
  program
    .command('help [command...]', { hidden: true })
    .action((words: string[]) => commandNamed(program, words).command.outputHelp())
  refuseRepeats(program)
  return program
}

export async function runProgram(argv: readonly string[]): Promise<void> {
  const program = createProgram()
  try {
    await program.parseAsync(argv.length > 2 ? argv : [...argv, '--help'])
  } catch (error) {
    if (error instanceof CommanderError && /^commander\.(help|version)/.test(error.code))
      process.exitCode = error.exitCode
    else
      fail(
        new Terminal(process.env),
        error instanceof CommanderError ? usageError(program, error) : error,
        program.opts(),
      )
  }
}
