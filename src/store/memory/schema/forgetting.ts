export const FORGETTING_SCHEMA = `
  -- Not approved only because an agent rewrote a fact that was. Any other unapproved fact is withheld.
  ALTER TABLE facts ADD COLUMN pending INTEGER NOT NULL DEFAULT false;
  -- The passage that was forgotten by name, if this one only went with it. They are restored together.
  ALTER TABLE archive ADD COLUMN along_with TEXT;
  -- What format 1 stored is checked against git once, at the next catch-up.
  INSERT INTO state SELECT 'unchecked', 'true' WHERE EXISTS (SELECT 1 FROM passages);`
