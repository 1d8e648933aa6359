import type { Machine } from './machine'

const controllers = new WeakMap<Machine, AbortController>()

function controllerOf(machine: Machine): AbortController {
  const controller = controllers.get(machine) ?? new AbortController()
  controllers.set(machine, controller)
  return controller
}

/** Says that no more work is coming, so that nothing kept open for later holds the process. */
export function beginClosing(machine: Machine): void {
  controllerOf(machine).abort()
}

/** Returns a signal that is aborted by `beginClosing`. */
export function closingSignal(machine: Machine): AbortSignal {
  return controllerOf(machine).signal
}
