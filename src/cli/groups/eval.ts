import type { Command } from 'commander'
import { run } from '../run'

export function declareEval(program: Command): void {
  const group = program
    .command('eval [file]')
    .description('score your own questions, or with no file replay recent commits')
    .option('--top <n>', 'how many answers count (default: 3, or 5 files for commits)', Number)
    .option('--commits <n>', 'with no file, how many commits to replay (default: 30)', Number)
    .option('--fail-under <percent>', 'exit 1 if the score is lower')
    .action(run(() => import('../commands/eval/score')))
  group
    .command('tasks <file>')
    .description('have your own agent do tasks without memory and with it')
    .option('--agent <host>', 'claude-code or codex (default: the first that is installed)')
    .option('--model <name>', "which of its models (default: the agent's own choice)")
    .option('--runs <n>', 'how often each task is run each way (default: 3)', Number)
    .option('--timeout <time>', 'the most that one run or command may take (default: 10m)')
    .option('--max-dollars <n>', 'what one run of Claude Code may cost (default: 2)', Number)
    .option('--yes', 'run them; without it, only show what would be run and spent')
    .action(run(() => import('../commands/eval/tasks')))
}
