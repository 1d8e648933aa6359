/** Returns the SHA-256 in hex. Node's crypto loads on first use, since few questions have anything to hash. */
export function sha256(data: string | Buffer): string {
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(data).digest('hex')
}
