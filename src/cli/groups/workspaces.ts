import type { Command } from 'commander'
import { run } from '../run'

export function declareWorkspaces(program: Command): void {
  const workspace = program
    .command('workspace')
    .description('list the groups of repos that are searched together; add or remove one')
    .action(run(() => import('../commands/workspace/list')))
  workspace
    .command('add <name>')
    .description('put this repo in a workspace, or every repo in this folder')
    .action(run(() => import('../commands/workspace/add')))
  workspace
    .command('remove [repo]')
    .description('take this repo out of its workspace, or the one with this name')
    .action(run(() => import('../commands/workspace/remove')))
}
