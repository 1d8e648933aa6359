import { type Command, Option } from 'commander'
import { runAndSend } from '../run'

export function declareDistill(program: Command): void {
  program
    .command('distill')
    .description('turn sessions into facts, with your own Claude Code or Codex')
    .option('--since <when>', 'only turns from this date, or this long ago (default: 30d)')
    .option('--agent <host>', 'claude-code or codex (default: the one that wrote most of the turns)')
    .option('--model <name>', "which of its models (default: the agent's own choice)")
    .option('--timeout <time>', 'the most that one call may take (default: 5m)')
    .option('--dry-run', 'show what would be sent, and send nothing')
    .addOption(
      new Option('--auto <state>', 'run after each session in this repo')
        .choices(['on', 'off'])
        .conflicts('dryRun'),
    )
    .addOption(
      new Option('--undo', 'take back the last run').conflicts([
        'since',
        'agent',
        'model',
        'timeout',
        'dryRun',
        'auto',
      ]),
    )
    .addOption(new Option('--unattended').hideHelp().conflicts(['dryRun', 'auto', 'undo']))
    .action(runAndSend(() => import('../commands/distill')))
}
