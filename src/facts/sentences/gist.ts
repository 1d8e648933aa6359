/** Returns a form that two writings of one fact share. It ignores only what cannot change the meaning. */
export function gistOf(text: string): string {
  return (
    text
      .normalize('NFC')
      .replaceAll('’', "'")
      .replace(/[`"“”]/g, '')
      .split(/\s+/)
      .map((word) => word.replace(/(?<=[\p{L}\p{N})])[.,;!。]$/u, ''))
      // The case of a path, a flag or an identifier is part of what it says.
      .map((word) =>
        /^(?:\p{Lu}?[\p{Ll}'-]*|\p{Lu}+)$/u.test(word) && !word.startsWith('-') ? word.toLowerCase() : word,
      )
      .filter((word) => word !== '' && word !== 'the')
      .join(' ')
  )
}
