export { KnosError } from './errors'
