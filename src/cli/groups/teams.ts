import type { Command } from 'commander'
import { run } from '../run'

export function declareTeams(program: Command): void {
  const team = program
    .command('team')
    .description("list a team's members, hub and shares; create one, invite, remove, or show its history")
    .option('--team <name>', 'which team, if this machine is in more than one')
    .action(run(() => import('../commands/team/roster')))
  team
    .command('create <name>')
    .description('make a team on the chain, with this wallet as its admin')
    .option('--as <name>', 'your own name in it (default: your user name)')
    .action(run(() => import('../commands/team/create')))
  team
    .command('invite <name...>')
    .description('print a one-time code for each, to use with `knos join`')
    .option('--role <role>', 'reader, writer (the default), admin or hub')
    .option('--for <time>', 'how long from joining, such as 14d (default: no expiry)')
    .option('--only <folder...>', 'limit a reader to these folders of this repo')
    .option('--replace', "for a member's new key: remove the old one, and drop what it shared")
    .action(run(() => import('../commands/team/invite')))
  team
    .command('remove <who>')
    .description('end a membership, or withdraw an invite and take back its ETH')
    .option('--drop', 'also end what they had shared with the team')
    .action(run(() => import('../commands/team/remove')))
  team
    .command('role <who> <role>')
    .description('make a member a reader, writer or admin, or the hub')
    .option('--for <time>', 'a new term from now, such as 14d, or never (default: keep their expiry)')
    .action(run(() => import('../commands/team/role')))
  team
    .command('history')
    .description('show who was a member, in which role and when')
    .option('--at <when>', 'only those in the team at this time, or on this date')
    .option('--address <address>', 'a team that this machine is not in; needs no wallet')
    .action(run(() => import('../commands/team/history')))
  team
    .command('private [path]')
    .description("keep a path or pattern out of every member's share, or list the rules")
    .option('--remove', 'take that rule away')
    .option('--reset', 'start again with no rules')
    .action(run(() => import('../commands/team/private')))
  team
    .command('mute')
    .description('stop sending questions to the hub, unless --from names the team')
    .action(run(async () => (await import('../commands/team/mute')).mute(true)))
  team
    .command('unmute')
    .description('send questions to the hub again')
    .action(run(async () => (await import('../commands/team/mute')).mute(false)))
  program
    .command('sync')
    .description("send your teams' hubs what has changed, and refresh what hooks read")
    .option('--team <name>', 'only this team')
    .action(run(() => import('../commands/sync')))
}
