import type { Command } from 'commander'
import { collect, run, runAndSend, runInEach } from '../run'

const FROM = ['--from <team>', "a team's facts about this repo instead; <team>/<repo> names another"] as const

/** After its `--no-…`, a flag's value so far is false. */
const collectAnew = (value: string, earlier?: string[] | false): string[] => collect(value, earlier || [])

export function declareFacts(program: Command): void {
  const facts = program
    .command('facts')
    .description('keep facts true: list, timeline, conflicts, check, export and more')
    .action(runInEach(() => import('../commands/facts/list')))
  facts
    .command('list')
    .description('list the current facts by topic')
    .option('--kind <kind>', 'only decision, constraint, procedure, pitfall, state or fact')
    .option('--path <path>', 'only what rests on this file or folder')
    .option('--unread', 'only what no question has returned')
    .option('--stale', 'only what may be out of date')
    .option('--unapproved', 'only what an agent wrote and you have not approved')
    .option('--personal', 'only your personal facts')
    .option('--all', 'superseded and retracted facts too')
    .option(...FROM)
    .action(runInEach(() => import('../commands/facts/list')))
  facts
    .command('timeline <fact...>')
    .description('show every version of a fact, given its id, its key or some of its words')
    .action(run(() => import('../commands/facts/timeline')))
  facts
    .command('conflicts')
    .description('list facts that may contradict each other')
    .option('--keep <id>', 'settle that this fact and its look-alikes are all true')
    .action(runInEach(() => import('../commands/facts/conflicts')))
  facts
    .command('suggest')
    .description('list what waits for your word, such as standing orders that you gave an agent')
    .option('--keep <id>', 'carry this one out; repeatable', collect)
    .option('--dismiss <id>', 'do not suggest this one again; repeatable', collect)
    .action(runAndSend(() => import('../commands/facts/suggest')))
  facts
    .command('correct <id> [fact...]')
    .description('change a fact, keeping what you leave out; with only an id, confirm a stale one')
    .option('--kind <kind>', 'decision, constraint, procedure, pitfall, state or fact')
    .option('--about <thing>', 'the file, folder, symbol or topic it is about')
    .option('--no-about', 'remove its subject')
    .option('--key <key>', 'a name for it; replaces the fact with that key')
    .option('--no-key', 'remove its key')
    .option('--path <path>', 'all the paths that it concerns; repeatable', collectAnew)
    .option('--no-path', 'remove its paths')
    .option('--evidence <ref>', 'all that it cites; repeatable', collectAnew)
    .option('--no-evidence', 'remove its evidence')
    .action(runAndSend(() => import('../commands/facts/correct')))
  facts
    .command('supersede <old> <new>')
    .description('retire one fact in favour of another')
    .action(runAndSend(() => import('../commands/facts/supersede')))
  facts
    .command('promote <id>')
    .description("move a fact to this repo's workspace, so that it holds for all its repos")
    .action(runAndSend(() => import('../commands/facts/promote')))
  facts
    .command('restore [id]')
    .description('bring back a superseded fact, or anything forgotten; with no id, list what was')
    .action(runAndSend(() => import('../commands/facts/restore')))
  facts
    .command('approve <id...>')
    .description('let teammates and buyers see a fact that an agent wrote')
    .option('--revoke', 'take the approval back')
    .action(runAndSend(() => import('../commands/facts/approve')))
  facts
    .command('check')
    .description('list facts whose evidence has changed')
    .option('--since <ref>', 'only what changed since this branch left that one')
    .option('--fail', 'exit 1 if any is stale, for CI')
    .option(...FROM)
    .action(runInEach(() => import('../commands/facts/check')))
  facts
    .command('export [file]')
    .description('write the facts as JSON Lines or Markdown')
    .option('--format <format>', "jsonl or markdown (default: by the file's name, else jsonl)")
    .option('--private', 'include private facts')
    .option('--personal', "your personal facts instead of the repo's")
    .option(...FROM)
    .action(run(() => import('../commands/facts/export')))
  facts
    .command('import <file>')
    .description('merge an export, or the bullets of a CLAUDE.md or AGENTS.md; - reads stdin')
    .option('--personal', 'keep them as personal facts')
    .option('--encoding <name>', 'how the file was saved, if not as Unicode: gbk, shift_jis, windows-1252…')
    .action(runAndSend(() => import('../commands/facts/import')))
}
