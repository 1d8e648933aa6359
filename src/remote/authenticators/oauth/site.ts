import type { Address } from 'viem'
import type { Machine } from '../../../machine'
import type { Requests } from './requests'

/** One running authorization server. */
export type OauthSite = {
  machine: Machine
  /** Its public origin, which is part of every resource's name. */
  issuer: string
  /** Its wallet. A token that was approved for another opens nothing. */
  server: Address
  requests: Requests
  isHubOf(team: Address): boolean
}

export const OAUTH_PATHS = {
  register: '/oauth/register',
  authorize: '/oauth/authorize',
  wait: '/oauth/wait',
  token: '/oauth/token',
  revoke: '/oauth/revoke',
} as const

/** There is one scope, and a token has it whatever was asked for. */
export const SCOPE = 'read'
