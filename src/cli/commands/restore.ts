import type { RestoreResult } from '../../actions/backup/restore'
import { restore } from '../../actions/backup/restore'
import type { ResumeSharesResult } from '../../actions/backup/resume-shares'
import { resumeShares } from '../../actions/backup/resume-shares'
import type { RetireOldMachinesResult } from '../../actions/backup/retire-old-machines'
import { retireOldMachines } from '../../actions/backup/retire-old-machines'
import type { RestoredProject } from '../../backup/restore-project'
import { KnosError } from '../../errors'
import { joinCommand } from '../../project/relatives'
import type { Body } from '../command'
import { outcome } from '../command'
import { readPassphrase } from '../read-passphrase'
import { describeHoldings, machineRows, shareCells } from '../render/backup'
import { blocks, indent, lines, section, table } from '../render/layout'
import type { Style } from '../terminal'

type Options = { shares?: boolean; retire?: boolean }

export const body: Body<Options> = async ({ context, args: [file], options: { shares, retire } }) => {
  if ([file, shares, retire].filter((each) => each !== undefined).length !== 1)
    throw new KnosError('usage', 'Give one of a file, --shares and --retire.', {
      hint: 'Begin with `knos restore <file>`, which says what else there is to do.',
    })
  if (file !== undefined)
    return outcome(
      await restore(context, { file, askPassphrase: () => readPassphrase({ confirm: false }) }),
      renderRestored,
    )
  if (shares) return outcome(await resumeShares(context), renderResumed)
  const result = await retireOldMachines(context)
  const [trouble] = result.failures
  return { ...outcome(result, renderRetired, trouble !== undefined), trouble }
}

function renderRestored(result: RestoreResult, style: Style): string {
  const { madeAt, projects, keys, paused, slices, lacksWallet, hasOldSlices } = result
  const rows = [
    ...projects.map((project) => [project.name, describeHoldings(project), whereIs(project)]),
    ...machineRows(result).map((row) => [...row, '']),
    ...keys.map(({ name, address, status }) => [name, address ?? '', KEY_STATUS[status]]),
  ]
  return blocks(
    lines(`Restored the backup of ${madeAt}.`, indent(table(rows))),
    paused.length > 0 &&
      lines(
        section('Paused shares', table(paused.map(shareCells)), style),
        'To serve them, run `knos restore --shares` in the clone. First hide or forget again whatever you had after the backup.',
      ),
    lines(
      keys.some(({ status }) => status === 'different') &&
        "To use the backup's key, move this machine's out of its keys folder, and restore again.",
      lacksWallet &&
        'Your shares and teams need the wallet, which this backup lacks. Bring it with `knos wallet import`.',
      hasOldSlices &&
        'Hubs go on serving what the old machine sent, even if you forget it here. Once that is out of use, run `knos restore --retire`.',
      slices > 0 &&
        'The slices are as old as the backup. Start `knos serve`, and have members run `knos sync`.',
    ),
  )
}

const KEY_STATUS = {
  restored: '',
  same: 'was here already',
  different: 'not restored: this machine has another',
}

function whereIs({ checkout, merged, origin, folder }: RestoredProject): string {
  if (checkout) return `${merged ? 'merged, ' : ''}in ${checkout}`
  return origin
    ? `in any clone of ${origin}`
    : `it has no origin, so in its checkout run: ${joinCommand(folder)}`
}

function renderResumed({ shares }: ResumeSharesResult): string {
  const rows = table(shares.map((share) => [share.status, ...shareCells(share)])).split('\n')
  return lines(...shares.flatMap(({ note }, at) => [rows[at], indent(note ?? '')])) || 'No share is paused.'
}

function renderRetired({ erased, failures }: RetireOldMachinesResult): string {
  return (
    lines(
      ...erased.map(({ team, repo }) => `Erased from ${team}'s hub what the old machine sent of ${repo}.`),
      ...failures.map(({ team }) => `${team}'s hub may still have what the old machine sent.`),
    ) || 'No hub has anything from the old machine.'
  )
}
