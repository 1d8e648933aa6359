import { toKnosError } from '../errors'
import { type HookReply, jsonReply } from '../hosts/payloads/dialect'
import { Database } from '../store/database'
import { VERSION } from '../version'

/** Returns the proof that a hook runs. It opens SQLite, since the hook's Node may not be the doctor's. */
export function answerProbe(): HookReply {
  try {
    new Database(':memory:').close()
    return jsonReply({ knos: VERSION })
  } catch (error) {
    return { stderr: `${toKnosError(error).message}\n` }
  }
}
