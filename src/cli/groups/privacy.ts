import { type Command, Option } from 'commander'
import { run, runAndSend } from '../run'

export function declarePrivacy(program: Command): void {
  program
    .command('private [path]')
    .description('list the private rules, or add one (gitignore syntax)')
    .option('--remove', 'remove the rule instead; with --allow, hide the passage again')
    .addOption(new Option('--hidden', 'list what agents cannot see, and why').conflicts('remove'))
    .addOption(new Option('--allow [id]', 'clear a false alarm, or list those cleared').conflicts('hidden'))
    .addOption(
      new Option('--reset', 'start again after access.db was lost or damaged').conflicts([
        'remove',
        'hidden',
        'allow',
      ]),
    )
    .action(runAndSend(() => import('../commands/private')))
  program
    .command('who <path>')
    .description('say who can see a path, and by which rule or grant')
    .action(run(() => import('../commands/who')))
}
