import type { Command } from 'commander'
import { run } from '../run'

const WHO = 'an address, a Basename or ENS name, or a name already used in a share'
const SHARING_AGAIN = `
Sharing again changes the terms that you give, and keeps the others.
With none at all, every term goes back to its default.`

export function declareSharing(program: Command): void {
  declareGrants(program)
  declareReach(program)
  declareAudit(program)
  declareWallet(program)
  declareNetwork(program)
}

/** Adds the flags of a command that others dial. */
export function withListenOptions(command: Command): Command {
  return command
    .option('--port <port>', 'where to listen; 0 takes any free one', Number)
    .option('--host <address>', 'which interface to listen on (default: 127.0.0.1)')
    .option('--public-url <url>', 'where others dial, behind a tunnel or proxy')
    .option('--tls-cert <file>', 'a PEM certificate, to serve HTTPS')
    .option('--tls-key <file>', "that certificate's key")
    .option('--insecure-http', 'allow plain HTTP beyond loopback')
    .option('--rate <count>', 'requests a minute for each caller (default: 300)', Number)
}

function declareGrants(program: Command): void {
  program
    .command('share <folder...>')
    .description('let a teammate read folders, by a grant on chain')
    .option('--with <who>', `${WHO}; "myself" for your own browser agent`)
    .option('--name <nickname>', 'what to call them from now on')
    .option('--for <time>', 'how long, such as 7d, or never (default: no expiry)')
    .option(
      '--commits <policy>',
      'what else a shown commit may touch: strict (nothing), related (tests, changelogs and lockfiles; the default) or touching (anything)',
    )
    .option('--facts <which>', "all, with agents' own (the default for a team), or approved (for a person)")
    .option('--sessions', "also share session turns and agents' own facts")
    .option('--no-sessions', 'stop sharing those')
    .option('--branch <name>', 'the branch to show (default: the default branch)')
    .option('--public', "also write the folders' names on the chain")
    .option('--moved-from <folder>', 'move their share of that folder here, with its commits and facts')
    .option('--dry-run', 'list what would be visible, and send nothing')
    .addHelpText('after', SHARING_AGAIN)
    .action(run(() => import('../commands/share')))
  program
    .command('unshare [folder...]')
    .description("stop reads at once, and revoke on chain; without a folder, all of this repo's")
    .option('--with <who>', 'an address, or the name that the share was made with')
    .option('--all', 'every grant on the chain from this wallet, in any repo; --with narrows it')
    .action(run(() => import('../commands/unshare')))
  program
    .command('grants')
    .description('list what the chain holds from and to this wallet')
    .action(run(() => import('../commands/grants')))
  program
    .command('verify <folder>')
    .description('check one grant on the chain; exits 0 only if it is live')
    .option('--with <who>', WHO)
    .option('--owner <who>', "on a teammate's machine: which joined owner")
    .action(run(() => import('../commands/verify')))
}

function declareReach(program: Command): void {
  withListenOptions(program.command('serve'))
    .description('answer teammates, for every repo here that has grants')
    .option('--p2p', 'be reached by key, through NATs, with no tunnel')
    .option('--oauth', 'also let browser agents connect; needs an HTTPS --public-url')
    .action(run(() => import('../commands/serve')))
  program
    .command('approve [code...]')
    .description('let a browser agent read as you, by the code on its consent page')
    .option('--yes', 'sign; without it, only show who is asking and what they would read')
    .option('--from <who>', 'the team or owner that the code is from, if it could be from two')
    .option('--list', 'list those that you approved, and all on your own server')
    .option('--revoke <id>', "end one's tokens at once")
    .action(run(() => import('../commands/approve')))
  program
    .command('join <url-or-code...>')
    .description("accept an invite to a team (- reads stdin), or reach an owner's `knos serve`")
    .option('--owner <who>', 'with a URL: their address, Basename or ENS name')
    .option('--name <nickname>', 'what to call the owner in `from`, or the team')
    .option('--insecure-http', 'allow plain HTTP beyond loopback')
    .action(run(() => import('../commands/join-either')))
  program
    .command('leave [team-or-owner]')
    .description('renounce your membership of a team, or forget a joined owner')
    .action(run(() => import('../commands/leave-either')))
}

function declareAudit(program: Command): void {
  const audit = program
    .command('audit')
    .description('show who asked what, and what they were given')
    .option('--with <who>', 'only this reader')
    .option('--since <when>', 'only from this date, or this long ago (7d)')
    .option('--until <when>', 'only up to this date')
    .option('--team <name>', "the reads that this team's hub answered from your shares; for an admin, all")
    .option('--changes', 'shares, changes of terms and unshares instead, and who could read at the end')
    .option('-n, --limit <count>', 'most entries to show (default: 50)', Number)
    .action(run(() => import('../commands/audit')))
  audit
    .command('verify')
    .description('find edited or removed entries')
    .option('--receipt <file>', "also look for the entries in a teammate's receipt")
    .action(run(() => import('../commands/audit-verify')))
  audit
    .command('purge <entry...>')
    .description('erase the questions of entries for good')
    .action(run(() => import('../commands/audit-purge')))
}

function declareWallet(program: Command): void {
  const wallet = program
    .command('wallet')
    .description('show the address and balance; import or export the key')
    .action(run(() => import('../commands/wallet')))
  wallet
    .command('import [file]')
    .description('use a private key or V3 keystore, from a file or stdin')
    .option('--replace', 'set the present wallet aside')
    .action(run(() => import('../commands/wallet-import')))
  wallet
    .command('export <file>')
    .description('write a keystore encrypted with KNOS_FILE_PASSPHRASE')
    .option('--private-key', 'write the bare key instead')
    .option('--settlement', 'export the wallet that pays the fees of `knos sell`')
    .action(run(() => import('../commands/wallet-export')))
}

function declareNetwork(program: Command): void {
  const network = program
    .command('network')
    .description('check the network; use another, deploy the contract or verify its source')
    .action(run(() => import('../commands/network')))
  network
    .command('use [name]')
    .description("switch this repo's network, or its RPC with --rpc-url")
    .option('--default', 'set it for repos that have none yet instead')
    .option('--reset', 'forget past transactions, after a development node was restarted')
    .action(run(() => import('../commands/network-use')))
  network
    .command('deploy')
    .description('deploy the contract, if the network lacks it')
    .option('--teams', 'the team contracts too')
    .action(run(() => import('../commands/network-deploy')))
  network
    .command('verify')
    .description('submit its source to Sourcify, or to Basescan with ETHERSCAN_API_KEY')
    .option('--teams', 'that of the team contracts too')
    .option('--api-url <url>', 'another instance of that service')
    .action(run(() => import('../commands/network-verify')))
}
