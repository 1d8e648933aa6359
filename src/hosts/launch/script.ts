import { OWN_FILE_MARK } from '../config/own-entries'
import type { Launcher } from '../config/setup'
import { quotePosix } from './quote'

/** The part of a path that an upgrade changes: `v22.1.0`, Homebrew's `node@22` and `22.1.0_1`, pnpm's `knos@0.1.0`. */
const VERSION = /(?<=\/)v?\d+\.\d+\.\d+(?:_\d+)?(?=\/)|(?<=\/node|\/knos)@\d[^/]*(?=\/)/

/**
 * Returns the shell script through which a host starts knos. It alone names Node and knos, so an upgrade
 * changes no config, and Codex goes on trusting the hooks. While both are in place it starts nothing else.
 */
export function launcherScript({ node, script }: Launcher, deniesByExit: boolean): string {
  return `# ${OWN_FILE_MARK}
node=${quotePosix(node)}
knos=${quotePosix(script)}

# After an upgrade, look in the other versions' folders, the last first, and then on the PATH.
if [ ! -x "$node" ] || [ ! -f "$knos" ]; then
  folders=$PATH
  for each in ${anyVersion(node)}; do folders=\${each%/*}:$folders; done
  [ -f "$knos" ] || for each in ${anyVersion(script)}; do knos=$each; done
  node=
  IFS=:
  set -f
  for folder in $folders; do
    case $folder in /*) ;; *) continue ;; esac
    found=$knos
    [ -f "$found" ] || found=$folder/../lib/node_modules/knos/dist/knos.js
    [ -f "$found" ] && [ -x "$folder/node" ] || continue
    case $("$folder/node" --version 2>/dev/null </dev/null) in
      v20.19.* | v20.[2-9][0-9].* | v2[1-9].* | v[3-9][0-9].*) node=$folder/node knos=$found; break ;;
    esac
  done
fi

if [ -z "$node" ]; then
  echo 'knos or its Node has gone. Install knos again, then run: knos connect --write' >&2
elif [ "$1" != hook ]; then
  exec "$node" "$knos" "$@"
else
  "$node" "$knos" "$@" && exit 0${deniesByExit ? '\n  [ $? = 2 ] && exit 2' : ''}
fi

# Some hosts take a failed hook for a denial.
[ "$1" = hook ] || exit 1
echo {}
exit 0
`
}

/** Returns a shell pattern for the same path in every version. */
function anyVersion(path: string): string {
  return path.split(VERSION).map(quotePosix).join('*')
}
