/** What format 2 adds for claims: why one was overridden, and whether its holder has heard. */
export const CLAIMS_2 = `
  ALTER TABLE overrides ADD COLUMN reason TEXT;
  ALTER TABLE overrides ADD COLUMN told INTEGER NOT NULL DEFAULT 0;`
