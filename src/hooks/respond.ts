import { resolve } from 'node:path'
import { processTable } from '../claims/processes'
import { toKnosError } from '../errors'
import type { Host } from '../hosts/host'
import { hostOfHook } from '../hosts/hosts'
import type { Json } from '../hosts/json'
import type { HookDialect, HookReply } from '../hosts/payloads/dialect'
import type { Machine } from '../machine'
import { printable } from '../text/printable'

export type HookRequest = {
  /** The host that the command was installed for. */
  named: string | undefined
  payload: Json
  /** Stands in when the payload names no directory. */
  cwd: string
  parentPid: number
}

/** Returns the reply to a hook event, in its host's terms. It never throws: a failure is no opinion. */
export async function respond(machine: Machine, request: HookRequest): Promise<HookReply> {
  const host = hostOfHook(request.named, request.payload)
  const dialect = host.hooks
  if (!dialect) return {}
  try {
    return (await act(machine, host, dialect, request)) ?? dialect.pass
  } catch (error) {
    return { ...dialect.pass, stderr: `knos hook: ${printable(toKnosError(error).message)}\n` }
  }
}

async function act(
  machine: Machine,
  host: Host,
  dialect: HookDialect,
  { payload, cwd, parentPid }: HookRequest,
): Promise<HookReply | undefined> {
  const { event, conversation, paths, isSwitch = false, ...call } = dialect.parse(payload)
  if (event === 'other') return undefined
  const directory = resolve(cwd, call.directory)
  const agent = { host, conversation, parentPid, processes: await processTable(machine) }
  if (event === 'edit') {
    const { checkEdit } = await import('../actions/agents/check-edit')
    const reason = checkEdit(machine, { agent, paths: paths.map((path) => resolve(directory, path)) })
    return reason ? dialect.deny(printable(reason)) : undefined
  }
  if (event === 'start') {
    const { startConversation } = await import('../actions/agents/start-conversation')
    const brief = await startConversation(machine, { agent, directory, isSwitch })
    return brief ? dialect.inform?.(brief) : undefined
  }
  const { endConversation } = await import('../actions/agents/end-conversation')
  await endConversation(machine, { agent, directory })
  const { startAutoDistill } = await import('../actions/distill/start-auto-distill')
  await startAutoDistill(machine, directory)
  return undefined
}
