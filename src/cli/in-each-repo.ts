import type { Workspace } from '../project/workspaces'
import { workspaceAbove } from '../project/workspaces'
import { printable } from '../text/printable'
import type { Body, Outcome } from './command'
import { blocks, section } from './render/layout'

/** Runs a command in each repo of a workspace, and returns what they say as one. */
export async function inEachRepo(
  { name, members }: Workspace,
  run: (root: string) => Promise<Outcome | undefined>,
): Promise<Outcome> {
  const results: { repo: string; outcome: Outcome }[] = []
  for (const { repo } of members) {
    const outcome = repo && (await run(repo.root))
    if (repo && outcome) results.push({ repo: repo.name, outcome })
  }
  return {
    data: { workspace: name, repos: results.map(({ repo, outcome }) => ({ repo, ...outcome.data })) },
    text: (style) =>
      blocks(...results.map(({ repo, outcome }) => section(printable(repo), outcome.text(style), style))),
    failed: results.some(({ outcome }) => outcome.failed),
  }
}

/** Returns a command that, in the folder above a workspace, runs in each of its repos. */
export function acrossWorkspace<Options>(body: Body<Options>): Body<Options> {
  return (invocation) => {
    const { context } = invocation
    const workspace = workspaceAbove(context.machine, context.cwd)
    return workspace
      ? inEachRepo(workspace, (cwd) => body({ ...invocation, context: { ...context, cwd } }))
      : body(invocation)
  }
}
