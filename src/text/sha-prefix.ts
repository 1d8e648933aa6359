/** Returns whether a name could be a commit's sha, whole or shortened. A passage's id looks like one too. */
export function isShaPrefix(name: string): boolean {
  return /^[\da-f]{7,64}$/.test(name)
}
