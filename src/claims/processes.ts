import { readFileSync } from 'node:fs'
import type { Machine } from '../machine'
import { findProgram } from '../programs'

export type Process = { parent: number; name: string }

/** Returns a running process, or undefined if it has gone or this system does not say. */
export type ProcessTable = (pid: number) => Process | undefined

const DEEPEST = 32
/** Programs that only pass a command on, between a host and what it started. */
const GO_BETWEEN = /^(?:-?(?:ba|da|z|k|fi)?sh|env|timeout|npx|npm(?: .*)?|pnpm|yarn|bunx)$/

/** Returns the processes of this machine. Windows has no way to list them that is quick enough for a hook. */
export async function processTable({ env, platform }: Machine): Promise<ProcessTable> {
  if (platform === 'linux') return fromProc
  const ps = platform !== 'win32' && findProgram({ env, platform }, 'ps')
  if (!ps) return () => undefined
  const { spawnSync } = await import('node:child_process')
  let table: Map<number, Process> | undefined
  return (pid) => {
    table ??= parsePs(
      spawnSync(ps, ['-A', '-o', 'pid=,ppid=,comm='], { encoding: 'utf8', timeout: 500 }).stdout ?? '',
    )
    return table.get(pid)
  }
}

/** Returns a process and its ancestors, nearest first, without shells and launchers. */
export function lineage(processes: ProcessTable, start: number): number[] {
  const pids: number[] = []
  for (let pid = start, depth = 0; pid > 0 && depth < DEEPEST; depth++) {
    const found = processes(pid)
    if (!GO_BETWEEN.test(found?.name ?? '')) pids.push(pid)
    pid = found?.parent ?? 0
  }
  return pids
}

function fromProc(pid: number): Process | undefined {
  try {
    const [, name = '', parent] = /\((.*)\) \S (\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, 'latin1')) ?? []
    return { parent: Number(parent), name }
  } catch {
    return undefined
  }
}

function parsePs(listing: string): Map<number, Process> {
  const rows = listing.matchAll(/^ *(\d+) +(\d+) +(?:\/.*\/)?(.*)$/gm)
  return new Map(
    [...rows].map(([, pid, parent, name = '']) => [Number(pid), { parent: Number(parent), name }]),
  )
}
