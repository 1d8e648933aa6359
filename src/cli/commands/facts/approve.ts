import { approveFacts } from '../../../actions/facts/approve-facts'
import { type Body, outcome } from '../../command'

export const body: Body<{ revoke?: boolean }> = async ({ context, args, options: { revoke } }) =>
  outcome(await approveFacts(context, { ids: args, revoke }), ({ facts }) =>
    facts
      .map(({ id, approved, paths, onSale }) => {
        if (!approved)
          return `${id} is no longer approved. A share with --sessions or --facts all, as a team's is by default, still shows it.`
        const buyers =
          onSale.length > 0
            ? `Buyers get it too: ${onSale.join(', ')} is on sale now.`
            : 'Buyers get it too, if you sell that.'
        return paths.length > 0
          ? `Approved ${id}, for shares that cover ${paths.join(', ')}. ${buyers}`
          : `Approved ${id}. It has no path, so no share covers it.`
      })
      .join('\n'),
  )
