import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { KnosError, unlessDiskRefuses } from '../errors'
import { quotePosix } from '../hosts/launch/quote'
import { knosHome } from '../machine'
import { projectIdOf } from '../project/identity'
import { checkoutOfClone } from '../project/other-clones'
import type { Checkout, Project } from '../project/project'
import { isWithin } from '../repo/paths'
import { describeDeparture } from '../sharing/suspension'
import { departureOf } from '../sharing/watch-folder'
import { dropOffer, listOffers, saveOffer } from '../store/access/offers'
import { tryFileLock } from '../store/file-lock'
import type { Offer } from './offer'
import { formatPrice } from './price'

/** An offer that a running `sell` holds open. The price is in USDC. */
export type OpenOffer = Omit<Offer, 'price'> & { price: string; network: string }

/** One folder that anyone may pay to ask about. */
export type SaleStatus = {
  path: string
  branch: string
  price: string
  network: string
  state: 'selling' | 'suspended'
  /** What needs doing, if anything. */
  warning: string | null
}

const lockOf = ({ machine }: Project, id: string): string => join(knosHome(machine), 'locks', `offer-${id}`)

/** Lets other commands see an offer for as long as this process lives. Returns how to withdraw it. */
export function announceOffer(project: Project, offer: Offer, network: string): () => void {
  for (const { id } of listOffers(project.access).filter(({ id }) => !isHeld(project, id))) {
    dropOffer(project.access, id)
    rmSync(lockOf(project, id), { force: true })
  }
  const id = crypto.randomUUID()
  const unlock = tryFileLock(lockOf(project, id))
  saveOffer(project.access, id, { ...offer, price: formatPrice(offer.price), network } satisfies OpenOffer)
  return () => unlock?.()
}

/** Returns the offers whose sellers are running. */
export function openOffers(project: Project): OpenOffer[] {
  return listOffers<OpenOffer>(project.access).flatMap(({ id, offer }) =>
    isHeld(project, id) ? [offer] : [],
  )
}

/** Returns the folders on sale through which a buyer reaches something that rests on these paths. */
export function foldersSelling(project: Project, paths: readonly string[]): string[] {
  const selling = openOffers(project).flatMap(({ folders, formerly = [] }) => {
    const folderOf = (path: string): string | undefined =>
      folders.find((folder) =>
        [folder, ...formerly.map((was) => was.folder)].some((name) => isWithin(path, name)),
      )
    return paths.every(folderOf) ? paths.flatMap((path) => folderOf(path) ?? []) : []
  })
  return [...new Set(selling)]
}

/** Returns why nothing of an offer is sold now, if it no longer means what it did when it was made. */
export async function offerTrouble(
  here: Checkout,
  offer: Omit<Offer, 'price'>,
): Promise<KnosError | undefined> {
  const { folders, branch, since } = offer
  const checkout = checkoutOfClone(here, offer.clone)
  if (!checkout || (await projectIdOf(checkout)) !== offer.project)
    return new KnosError(
      'other_project',
      `A different repo is now at ${(checkout ?? here).repo.root}, so nothing is sold.`,
      {
        hint: 'Run `knos sell` again to offer this one.',
      },
    )
  for (const folder of folders) {
    const departure = await departureOf(checkout, { folder, branch, since })
    if (!departure) continue
    const names = [...(offer.formerly ?? []), departure].map(
      ({ folder }) => `--moved-from ${quotePosix(folder)}`,
    )
    const command = `knos sell ${departure.to ? quotePosix(departure.to) : '<folder>'} ${names.join(' ')}`
    return new KnosError('folder_moved', `${describeDeparture(departure, branch)}, so nothing is sold.`, {
      hint: `Stop this sale. To sell it with its commits and facts, run \`${command}\`.`,
    })
  }
  return undefined
}

/** Returns each folder that is on sale. */
export async function salesStatus(checkout: Checkout): Promise<SaleStatus[]> {
  const sales: SaleStatus[] = []
  for (const offer of openOffers(checkout)) {
    const { folders, branch, price, network } = offer
    const trouble = await offerTrouble(checkout, offer)
    const warning = trouble ? `${trouble.message} ${trouble.hint}` : null
    for (const path of folders)
      sales.push({ path, branch, price, network, state: trouble ? 'suspended' : 'selling', warning })
  }
  return sales
}

/** A lock that cannot be tried counts as held: a sale must never go unmentioned. */
function isHeld(project: Project, id: string): boolean {
  const unlock = unlessDiskRefuses(() => tryFileLock(lockOf(project, id)))
  unlock?.()
  return !unlock
}
