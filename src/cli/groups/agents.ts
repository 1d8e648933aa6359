import { type Command, Option } from 'commander'
import { collect, run } from '../run'

export function declareAgents(program: Command): void {
  program
    .command('connect [hosts...]')
    .description('show how knos would be wired into each agent host')
    .option('--write', 'make the changes, after a backup')
    .action(run(() => import('../commands/connect')))
  program
    .command('disconnect [hosts...]')
    .description('remove exactly what connect added')
    .option('--dry-run', 'only show what would change')
    .addOption(new Option('--write').hideHelp())
    .action(run(() => import('../commands/disconnect')))
  program
    .command('doctor')
    .description('check the store, each source and each host')
    .option('--chain', 'also check the network, the contract and the wallet')
    .option('--restore', 'replace a damaged database, and bring back what its snapshot has')
    .action(run(() => import('../commands/doctor')))
  program
    .command('claim <topic...>')
    .description('take a piece of work for 30 minutes')
    .option('--path <path>', 'a file or folder to hold; repeatable', collect)
    .option('--renew', 'extend your own claim')
    .action(run(() => import('../commands/claim')))
  program
    .command('done [topic...]')
    .description('release a claim, whoever holds it; all without a topic')
    .option('--note <text>', 'leave this for whoever next works on this branch')
    .action(run(() => import('../commands/done')))
  program
    .command('instructions [file]')
    .description('show or set the Markdown that opens every brief; - reads stdin')
    .option('--scope <scope>', 'whose they are: personal (the default), a team or a workspace')
    .option('--local', "the scope's companion, which never leaves this machine")
    .option('--clear', 'remove them')
    .action(run(() => import('../commands/instructions')))
  program
    .command('mcp')
    .description('run the MCP server on stdio (hosts run this)')
    .action(run(() => import('../commands/mcp')))
  program
    .command('hook [host]')
    .description('answer one hook event on stdin (hosts run this)')
    .option('--home <dir>', 'where memory is kept (KNOS_HOME)')
    .action(async () =>
      (await import('../../hooks/run')).runHook(process.argv.slice(process.argv.indexOf('hook') + 1)),
    )
}
