import type { Command } from 'commander'
import { collect, run } from '../run'

export function declareAgents(program: Command): void {
  program
    .command('claim <topic...>')
    .description('take a piece of work for 30 minutes')
    .option('--path <path>', 'a file or folder to hold; repeatable', collect)
    .option('--renew', 'extend your own claim')
    .action(run(() => import('../commands/claim')))
  program
    .command('done [topic...]')
    .description('release a claim, whoever holds it; all without a topic')
    .action(run(() => import('../commands/done')))
  program
    .command('mcp')
    .description('run the MCP server on stdio (hosts run this)')
    .action(run(() => import('../commands/mcp')))
}
