import type { Command } from 'commander'
import { run } from '../run'

export function declareBackup(program: Command): void {
  program
    .command('backup <file>')
    .description('write all that git cannot give back to one encrypted file')
    .option('--keys', 'also hold the wallet')
    .action(run(() => import('../commands/backup')))
  program
    .command('restore [file]')
    .description('merge a backup into this machine')
    .option('--shares', "serve the backup's shares again, from the clones that are here")
    .option('--retire', 'erase from hubs what the old machine sent')
    .action(run(() => import('../commands/restore')))
}
