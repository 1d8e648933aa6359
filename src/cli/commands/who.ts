import { type Sight, who } from '../../actions/sharing/who'
import { type Body, outcome } from '../command'
import { section, table } from '../render/layout'
import { person } from '../render/sharing'

export const body: Body = async ({ context, args: [path = ''] }) =>
  outcome(await who(context, { path }), ({ path, agents, teammates, buyers }, style) => {
    const row = (name: string, { sees, reason }: Sight): string[] => [
      name,
      sees ? style.green('yes') : style.red('no'),
      reason,
    ]
    const rows = [
      row('you', { sees: true, reason: 'the owner sees everything' }),
      row('your agents', agents),
      ...teammates.map(({ reader, readerName, members, sees, reason }) => {
        const names = members?.map(({ name, address }) => name ?? address).join(', ')
        return row(person(reader, readerName), {
          sees,
          reason: names ? `${reason}; its members are ${names}` : reason,
        })
      }),
      row(teammates.length > 0 ? 'other teammates' : 'teammates', {
        sees: false,
        reason: 'no grant covers it',
      }),
      ...buyers.map((buyer) => row('anyone who pays', buyer)),
    ]
    return section(`Who can see ${path}`, table(rows), style)
  })
