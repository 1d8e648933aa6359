import { approveFacts } from '../../../actions/facts/approve-facts'
import { type Body, outcome } from '../../command'

export const body: Body<{ revoke?: boolean }> = async ({ context, args, options: { revoke } }) =>
  outcome(await approveFacts(context, { ids: args, revoke }), ({ facts }) =>
    facts
      .map(({ id, approved, paths, onSale, private: isPrivate }) => {
        if (!approved) return `${id} is no longer approved, and no share shows it.`
        if (isPrivate)
          return `Approved ${id}, but it is private, so no teammate or buyer gets it while that lasts.`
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
