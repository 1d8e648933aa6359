import { type UnshareParameters, type UnshareResult, unshare } from '../../actions/sharing/unshare'
import { type Body, outcome } from '../command'
import { indent, lines } from '../render/layout'
import { facts, person, sentRows } from '../render/sharing'
import type { Style } from '../terminal'

export const body: Body<UnshareParameters & { with?: string }> = async ({
  context,
  args: folders,
  options,
  terminal,
}) => {
  const result = await unshare(context, {
    ...options,
    folders,
    reader: options.with,
    onStep: (step) => terminal.step(step),
  })
  return outcome(result, render, result.stillCovered.length + result.leftOnChain.length > 0)
}

function render(result: UnshareResult, style: Style): string {
  const { folders, stillCovered, leftOnChain, owner, network } = result
  return lines(
    ...folders.map(
      ({ path, folderId, reader, readerName = null }) =>
        `Unshared ${style.bold(path ?? `folder ${folderId}`)} from ${person(reader, readerName)}.`,
    ),
    folders.length === 0 && `${owner} has no such grant on ${network}.`,
    indent(facts(sentRows(result), style)),
    ...stillCovered.map(({ path, by }) =>
      style.yellow(
        `They can still read ${path}: the grant of ${by} covers it. Unshare that too, or run \`knos private ${path}\`.`,
      ),
    ),
    result.stillJoined &&
      `Your own questions can still go to them. To stop that, run \`knos leave ${result.reader}\`.`,
    ...leftOnChain.map((left) =>
      style.yellow(
        `Reads of ${left.path} have stopped, but ${left.network} may still show its grant. ` +
          `Run this again with ${left.owner === owner ? `--network ${left.network}` : `the key of ${left.owner}`}.`,
      ),
    ),
  )
}
