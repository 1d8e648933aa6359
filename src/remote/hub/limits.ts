/** What a hub takes from one member. docs/hub.md lists them. */
export const HUB_LIMITS = {
  /** In all of a member's slices together. Each is looked up on the chain at a read. */
  folders: 100,
  slicePassages: 5_000_000,
  sliceBytes: 16 * 2 ** 30,
  batchBytes: 16 * 2 ** 20,
  batchItems: 2000,
  /** One fact with its paths and evidence, as JSON. */
  factBytes: 256 * 2 ** 10,
  /** From all of a member's machines. */
  claims: 200,
  claimBytes: 128 * 2 ** 10,
} as const
