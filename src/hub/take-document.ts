import type { ReplyOf, RequestOf } from '../remote/hub/routes'
import { documentHash } from '../remote/hub/signatures'
import { keepDocument } from '../sharing/teams/documents'
import { check } from './check'
import type { Hub } from './hub'
import { announce } from './hub'
import { slicesOf } from './readable'
import { refusal } from './refusal'

/** Takes the instructions or private rules from any writer, if the chain has their hash. So nobody but an admin can change them. */
export async function takeDocument(
  hub: Hub,
  sender: `0x${string}`,
  { kind, document, block }: RequestOf<'document'>,
): Promise<ReplyOf<'document'>> {
  const { member, settings } = await check(hub, sender, { slices: [], block })
  if (!member || member.role === 'reader')
    throw refusal('not_writer', 'Only a writer can give the hub a document.')
  const hash = documentHash(document)
  if (hash !== settings[kind])
    throw refusal('out_of_step', 'The chain does not have the hash of that document.')
  keepDocument(hub.machine, hub.team, kind, hash, document)
  if (kind === 'rules') await check(hub, sender, { slices: slicesOf(hub), block })
  announce(hub)
  return {}
}
