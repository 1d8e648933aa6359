import type { View } from '../route'
import { factsView } from './facts/view'
import { nowView } from './now/view'
import { searchView } from './search/view'
import { sessionsView } from './sessions/view'
import { sharingView } from './sharing/view'
import { teamView } from './team/view'

const mapView: View = async (params, signal) => (await import('./map/view')).mapView(params, signal)

/** In the order of their number keys. A view's name is also its icon's. */
export const VIEWS = [
  { name: 'search', title: 'Search', build: searchView },
  { name: 'now', title: 'Now', build: nowView },
  { name: 'facts', title: 'Facts', build: factsView },
  { name: 'sessions', title: 'Sessions', build: sessionsView },
  { name: 'map', title: 'Map', build: mapView },
  { name: 'sharing', title: 'Sharing', build: sharingView },
  { name: 'team', title: 'Team', build: teamView },
] as const

export type ViewEntry = (typeof VIEWS)[number]
