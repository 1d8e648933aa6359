import { BRIEF_SCHEMA } from './brief'
import { FORGETTING_SCHEMA } from './forgetting'
import { SESSIONS_2 } from './sessions'

export const FORMAT_2 = [SESSIONS_2, BRIEF_SCHEMA, FORGETTING_SCHEMA].join('\n')
