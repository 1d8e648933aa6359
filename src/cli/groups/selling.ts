import { type Command, Option } from 'commander'
import { collect, run } from '../run'
import { withListenOptions } from './sharing'

const X402_ONLY = [
  'payTo',
  'facilitator',
  'port',
  'host',
  'publicUrl',
  'tlsCert',
  'tlsKey',
  'insecureHttp',
  'rate',
]

export function declareSelling(program: Command): void {
  const sell = program
    .command('sell <folder...>')
    .description('let any agent pay for answers from these folders')
    .option('--price <usdc>', 'for one question (default: 0.01)')
    .option(
      '--moved-from <folder>',
      'also sell its commits and facts from when it had that name; repeatable',
      collect,
    )
    .option('--dry-run', 'list what a buyer could see, and sell nothing')
    .option('--pay-to <who>', 'who is paid (default: your wallet)')
    .option('--facilitator <url>', 'settle through this x402 facilitator, not from a wallet here')
    .addOption(new Option('--acp', "take jobs on Virtuals' marketplace instead of x402").conflicts(X402_ONLY))
  withListenOptions(sell).action(run(() => import('../commands/sell')))
  program
    .command('buy <url> <question...>')
    .description("pay for a cited answer from somebody's `knos sell`")
    .option('--max <usdc>', 'the most to pay (default: 0.01)')
    .option('--insecure-http', 'allow plain HTTP beyond loopback')
    .action(run(() => import('../commands/buy')))
}
