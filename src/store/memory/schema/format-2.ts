import { BRIEF_SCHEMA } from './brief'

export const FORMAT_2 = [BRIEF_SCHEMA].join('\n')
