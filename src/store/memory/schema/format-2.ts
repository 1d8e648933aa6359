import { BRIEF_SCHEMA } from './brief'
import { CLAIMS_2 } from './claims'
import { CLONES_SCHEMA } from './clones'
import { DISTILL_SCHEMA } from './distill'
import { FORGETTING_SCHEMA } from './forgetting'
import { SESSIONS_2 } from './sessions'
import { TEAMS_2 } from './teams'
import { UNSAVED_SCHEMA } from './unsaved'

/** Format 1 noted no commit for a share. How far its branch was read helps to find one. */
const SHARED_TIPS = `
  INSERT INTO state SELECT 'format 1 tip of ' || name, json_quote(mark ->> '$.tips[0]') FROM trees
  WHERE name GLOB 'branch:*' AND mark ->> '$.tips[0]' IS NOT NULL;`

export const FORMAT_2 = [
  SHARED_TIPS,
  SESSIONS_2,
  BRIEF_SCHEMA,
  FORGETTING_SCHEMA,
  DISTILL_SCHEMA,
  CLAIMS_2,
  CLONES_SCHEMA,
  UNSAVED_SCHEMA,
  TEAMS_2,
].join('\n')
