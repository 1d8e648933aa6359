/** In the order of the contract's `Rank`, whose zero is none. The first three each include those before. */
export const ROLES = ['reader', 'writer', 'admin', 'hub'] as const

export type Role = (typeof ROLES)[number]

export function rankOf(role: Role): number {
  return ROLES.indexOf(role) + 1
}

export function roleOf(rank: number): Role | undefined {
  return ROLES[rank - 1]
}

/** Returns whether the contract lets a role have an expiry. */
export function canExpire(role: Role): boolean {
  return role === 'reader' || role === 'writer'
}
