import type { BackupResult } from '../../actions/backup/backup'
import { backup } from '../../actions/backup/backup'
import type { Body } from '../command'
import { outcome } from '../command'
import { readPassphrase } from '../read-passphrase'
import { describeHoldings, machineRows } from '../render/backup'
import { indent, lines, table } from '../render/layout'

export const body: Body<{ keys?: boolean }> = async ({
  context,
  args: [file = ''],
  options: { keys },
  terminal,
}) => {
  const result = await backup(context, { file, keys, askPassphrase: () => readPassphrase({ confirm: true }) })
  const [trouble, ...others] = result.failures.map(({ path, message, hint }) => ({
    message: `The backup lacks ${path}. ${message}`,
    hint,
  }))
  for (const { message, hint } of others) terminal.notice(`${message} ${hint}`)
  return { ...outcome(result, render, trouble !== undefined), trouble }
}

function render(result: BackupResult): string {
  const { file, bytes, projects, keys, lacksWallet } = result
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`
  const rows = [
    ...projects.map((project) => [project.name, describeHoldings(project)]),
    ...machineRows(result),
    ...(keys.length > 0 ? [['keys', keys.join(', ')]] : []),
  ]
  return lines(
    `Wrote ${file} (${size}).`,
    indent(table(rows)),
    lacksWallet && 'It does not hold the wallet, which your shares and teams need. Add --keys for that.',
  )
}
