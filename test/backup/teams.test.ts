import { expect } from 'chai'
import { ask, type Context, purge, resumeShares, retireOldMachines, sync } from '../../src'
import { sendChanges } from '../../src/actions/teams/send-changes'
import { machineIdOf } from '../../src/sharing/teams/team-ids'
import { checkAudit } from '../../src/store/access/audit'
import { closing } from '../../src/store/copy'
import { Database } from '../../src/store/database'
import { hubFilesHolding, type Member, type Team, tell, useTeams } from '../hub/world'
import { failsWith } from '../support/rejection'
import { storeFile } from '../support/store-files'
import { backUp, lose, restoreOn, useLaptops } from './world'

describe('a backup in a team', () => {
  const world = useTeams()
  const laptop = useLaptops()
  const finds = async (context: Context, question: string) =>
    (await ask(context, { question, from: 'acme' })).status === 'answered'
  let team: Team
  let ann: Member
  let fact: { id: string }
  let hubBackup: string
  let annAgain: Context

  before(async () => {
    team = await world.team()
    ann = await team.sharer('ann', ['lib'])
    fact = await tell(ann, 'Responses are sent in damson order', { paths: ['lib/response.js'] })
    expect(await finds(team.lead.context, 'damson')).to.equal(true)
    hubBackup = (await backUp(team.lead.context)).file
  })

  it("moves a member to a machine with its own id, and takes the old one's slice off the hub when told", async () => {
    const { file } = await backUp(ann.context)
    lose(ann)
    const fresh = laptop(world.env())
    await failsWith('not_restored', retireOldMachines(fresh.context))
    expect(await restoreOn(fresh.context, file)).to.deep.include({ teams: ['acme'], hasOldSlices: true })
    expect(machineIdOf(fresh.machine)).to.not.equal(machineIdOf(ann.machine))
    annAgain = fresh.clone(team.origin.root).owner
    expect((await resumeShares(annAgain)).shares[0]).to.include({ status: 'resumed', note: null })
    await purge(annAgain, fact)
    await sendChanges(annAgain)
    expect(await finds(team.lead.context, 'damson')).to.equal(true)

    expect(await retireOldMachines(annAgain)).to.eql({
      erased: [{ team: 'acme', repo: 'shop' }],
      failures: [],
    })
    expect(await finds(team.lead.context, 'damson')).to.equal(false)
    expect(await finds(team.lead.context, 'header')).to.equal(true)
    expect((await retireOldMachines(annAgain)).erased).to.eql([])
  })

  it('puts no slice back on a hub that has erased it, or while the hub runs', async () => {
    const { context, machine } = team.lead
    await failsWith('store_busy', restoreOn(context, hubBackup))
    await team.hub.close()
    expect(await restoreOn(context, hubBackup)).to.include({ slices: 0 })
    expect(hubFilesHolding(machine, 'damson')).to.eql([])
  })

  it('moves a hub, with its slices and its trail', async () => {
    const fresh = laptop({ ...world.env(), KNOS_PRIVATE_KEY: team.lead.key })
    expect(await restoreOn(fresh.context, hubBackup)).to.include({ slices: 1 })
    const trail = closing(new Database(storeFile(fresh.machine, 'hub.db')), checkAudit)
    expect([trail.entries > 0, trail.faults]).to.eql([true, []])
    const hub = await world.startHub(fresh.context)
    expect(await finds(fresh.context, 'damson')).to.equal(true)

    await sync(annAgain)
    await retireOldMachines(annAgain)
    expect([await finds(fresh.context, 'damson'), await finds(fresh.context, 'header')]).to.eql([false, true])
    await hub.close()
  })
})
