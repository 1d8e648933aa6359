/** Returns whether text can name a person or a team. With no dot and no 0x, it is never an ENS name or an address. */
export function isNickname(text: string): boolean {
  return /^(?!0x)[\p{L}\p{N}][\p{L}\p{N}_-]{0,39}$/iu.test(text)
}
