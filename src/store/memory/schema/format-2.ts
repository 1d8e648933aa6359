import { BRIEF_SCHEMA } from './brief'
import { FORGETTING_SCHEMA } from './forgetting'
import { SESSIONS_2 } from './sessions'

export const FORMAT_2 = [BRIEF_SCHEMA, SESSIONS_2, FORGETTING_SCHEMA].join('\n')
