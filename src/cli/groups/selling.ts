import type { Command } from 'commander'
import { run } from '../run'

export function declareSelling(program: Command): void {
  program
    .command('demo [dir]')
    .description('run the whole cycle on the embedded chain, in a scratch home')
    .action(run(() => import('../commands/demo')))
}
