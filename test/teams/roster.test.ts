import { statSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { withChain } from '../../src/chain/chain'
import { readRoster } from '../../src/chain/teams/read-roster'
import { knosHome } from '../../src/machine'
import { refreshRoster } from '../../src/sharing/teams/refresh-roster'
import { listTeams } from '../../src/sharing/teams/team-records'
import { DAY } from '../../src/text/time'
import { scratchMachine } from '../support/scratch'
import { scratchTeam } from '../support/teams'

describe("a team's roster", () => {
  it('names members only to a holder of the secret, and keeps the names of those who have gone', async () => {
    const machine = scratchMachine()
    expect(listTeams(machine)).to.deep.equal([])
    const { team, remove } = await scratchTeam(machine, { bob: {}, cy: { role: 'reader', duration: 60 } })
    expect(statSync(join(knosHome(machine), 'teams.db')).mode & 0o077).to.equal(0)

    await withChain(machine, team.network, async (chain) => {
      const { members, hub } = await readRoster(chain, team)
      expect(members.map(({ name, role }) => `${name} ${role}`)).to.have.members([
        'lead admin',
        'bob writer',
        'cy reader',
      ])
      expect(hub?.name).to.equal('lead')
      const sealed = await readRoster(chain, { address: team.address, secret: '0x1234' })
      expect(sealed.members.map(({ name }) => name)).to.deep.equal([null, null, null])

      await remove('bob')
      machine.advance(DAY)
      const later = await refreshRoster(chain, team)
      expect(later.members.map(({ name }) => name)).to.deep.equal(['lead'])
      expect(later.expired.map(({ name }) => name)).to.deep.equal(['cy'])
    })
    expect(listTeams(machine)[0].members.map(({ name }) => name)).to.have.members(['lead', 'bob', 'cy'])
  })
})
