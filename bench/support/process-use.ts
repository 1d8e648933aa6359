import { readdirSync, readFileSync } from 'node:fs'

/** Returns the milliseconds of CPU that a process has had, which a busy machine hardly moves. Linux only. */
export function cpuOf(pid: number): number {
  const nanoseconds = (thread: string): number =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10)
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanoseconds(thread), 0) / 1e6
}

/** Returns the most memory that a process has held. Linux only. */
export function peakMegabytesOf(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024
}
