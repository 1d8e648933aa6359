import type { Database } from '../database'

/** Returns every recorded offer, whether or not its seller is still running. */
export function listOffers<Offer>(access: Database): { id: string; offer: Offer }[] {
  return access
    .all<{ id: string; offer: string }>('SELECT id, offer FROM offers ORDER BY rowid')
    .map(({ id, offer }) => ({ id, offer: JSON.parse(offer) }))
}

export function saveOffer(access: Database, id: string, offer: object): void {
  access.run('INSERT INTO offers VALUES (?, ?)', id, JSON.stringify(offer))
}

export function dropOffer(access: Database, id: string): void {
  access.run('DELETE FROM offers WHERE id = ?', id)
}
