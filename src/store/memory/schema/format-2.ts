import { BRIEF_SCHEMA } from './brief'
import { SESSIONS_2 } from './sessions'

export const FORMAT_2 = [BRIEF_SCHEMA, SESSIONS_2].join('\n')
