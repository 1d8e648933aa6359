import { readFileSync } from 'node:fs'
import { expect } from 'chai'
import { breakingChanges, currentSurface, SURFACE_FILE, type Surface } from '../../scripts/public-surface'

describe('the commands, flags, tools and exports', () => {
  const released: Surface = JSON.parse(readFileSync(SURFACE_FILE, 'utf8'))

  it('still take all that a released version took', () => {
    expect(breakingChanges(released, currentSurface())).to.eql([])
  })

  it('may gain a flag, or a command that needs an argument', () => {
    const later = structuredClone(released)
    later['knos ask']['--new'] = 'optional'
    later['knos new'] = { 'argument 1': 'required' }
    expect(breakingChanges(released, later)).to.eql([])
  })

  it('may not lose a name or need a new argument', () => {
    const { 'knos point': _, ...later } = structuredClone(released)
    delete later.library.ask
    later['tool search'].limit = 'required'
    later['knos status']['argument 1'] = 'required'
    expect(breakingChanges(released, later)).to.have.members([
      'knos point was removed',
      'library: ask was removed',
      'tool search: limit is now required',
      'knos status: argument 1 is now required',
    ])
  })
})
