import { type Command, Option } from 'commander'
import { collect, run, runAndSend, runInEach } from '../run'
import { declareDistill } from './distill'
import { declareFacts } from './facts'
import { declareWorkspaces } from './workspaces'

export function declareMemory(program: Command): void {
  program
    .command('point [dir]')
    .description('read a repo, or catch up: commits, files, agent histories')
    .option('--no-sessions', 'leave agent histories unread, now and later')
    .option('--join <dir>', "make one memory of this repo's and another checkout's")
    .option('--split', 'give this clone a memory of its own')
    .addOption(new Option('--unattended').hideHelp())
    .action(function (this: Command): Promise<void> {
      // An agent's question starts the unattended read, and must send nothing anywhere.
      return (this.opts().unattended ? run : runAndSend)(() => import('../commands/point')).call(this)
    })
  program
    .command('ask <question...>')
    .description('get cited answers')
    .option('--also <wording>', 'the same in other words; up to four times', collect)
    .option('-n, --limit <count>', 'most answers to give (default: 5)', Number)
    .option('--source <kind>', 'only commit, session, file, symbol or fact; repeatable', collect)
    .option('--path <path>', 'only what rests on this file or folder')
    .option('--since <when>', 'only from this date, or this long ago (7d)')
    .option('--as-of <when>', 'answer as things stood then')
    .option('--from <teammate>', 'ask only a joined teammate, or a team')
    .action(run(() => import('../commands/ask')))
  program
    .command('show <ref>')
    .description('show an answer by its id, a commit, a session, or path[:lines], in full')
    .option('--from <teammate>', 'read from a joined teammate, or a team')
    .action(run(() => import('../commands/show')))
  program
    .command('about <thing...>')
    .description('a file, folder, symbol or topic: its facts, outline, neighbours, commits and holder')
    .option('--from <teammate>', 'ask only a joined teammate, or a team')
    .action(run(() => import('../commands/about')))
  program
    .command('route <goal...>')
    .description('the files to open for a task, in order, each with the reason')
    .option('--also <wording>', 'the same in other words; up to four times', collect)
    .option('-n, --limit <count>', 'most files to give (default: 8)', Number)
    .option('--from <teammate>', 'ask only a joined teammate, or a team')
    .action(run(() => import('../commands/route')))
  program
    .command('brief')
    .description('where work stopped, and what a new agent should know')
    .option('--budget <tokens>', 'the most that it may take (default: 1000, and the instructions)', Number)
    .option('--as-agent', 'just what the next agent will get, with nothing private')
    .action(run(() => import('../commands/brief')))
  program
    .command('sessions')
    .description('list agent sessions: host, branch, first request and outcome')
    .option('-n, --limit <count>', 'most sessions to give (default: 20)', Number)
    .option('--branch <name>', 'only those that were on this branch')
    .option('--since <when>', 'only from this date, or this long ago (7d)')
    .action(runInEach(() => import('../commands/sessions')))
  program
    .command('remember <fact...>')
    .description('write a fact')
    .option('--about <thing>', 'the file, folder, symbol or topic it is about')
    .option('--kind <kind>', 'decision, constraint, procedure, pitfall, state or fact')
    .option('--key <key>', 'a name for it; replaces the fact with that key')
    .option('--path <path>', 'a path it concerns; repeatable', collect)
    .option('--evidence <ref>', "file[:lines], symbol, commit, an answer's id or URL; repeatable", collect)
    .option('--supersedes <id>', 'a fact that it replaces; repeatable', collect)
    .option('--personal', 'keep it for you in every repo, and never share it')
    .option('--workspace', "keep it for every repo of this one's workspace")
    .action(runAndSend(() => import('../commands/remember')))
  program
    .command('forget <id>')
    .description('take a fact or any other passage out of the answers')
    .option('--reason <text>', 'why, for the record')
    .option('--purge', "erase its text from knos's files for good")
    .action(runAndSend(() => import('../commands/forget')))
  declareFacts(program)
  declareDistill(program)
  declareWorkspaces(program)
  program
    .command('status')
    .description('show the five tiers, sources, claims and shares')
    .action(runInEach(() => import('../commands/status')))
  program
    .command('view')
    .description('show the memory and its grants in a browser')
    .option('--no-open', 'only print the link')
    .option('--port <port>', 'the loopback port to use (default: any free one)', Number)
    .action(run(() => import('../commands/view')))
}
