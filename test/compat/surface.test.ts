import { readFileSync } from 'node:fs'
import { expect } from 'chai'
import { breakingChanges, currentSurface, SURFACE_FILE, type Surface } from '../../scripts/public-surface'

describe('the commands, flags, tools, routes, exports and JSON fields', () => {
  const released: Surface = JSON.parse(readFileSync(SURFACE_FILE, 'utf8'))

  it('still take and give all that a released version did', () => {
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
    delete later['JSON of ask']['answers.source.ref']
    later['options of ask'].limit = 'required'
    later['tool search'].limit = 'required'
    later['knos status']['argument 1'] = 'required'
    expect(breakingChanges(released, later)).to.have.members([
      'knos point was removed',
      'library: ask was removed',
      'JSON of ask: answers.source.ref was removed',
      'options of ask: limit is now required',
      'tool search: limit is now required',
      'knos status: argument 1 is now required',
    ])
  })
})
