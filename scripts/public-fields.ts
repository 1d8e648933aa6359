import { join, relative } from 'node:path'
import ts from 'typescript'

const ROOT = join(__dirname, '..')
const COMMANDS = join(ROOT, 'src/cli/commands')
/** The first argument of each is what `--json` prints. */
const PRINTERS = new Set(['outcome', 'refusal', 'replyOutcome'])

/** A field, as its path from the top of a value, and whether the caller must give it. */
export type Field = [path: string, required: boolean]

/** Returns the fields that each command prints, and that each library function takes and returns. */
export function publicFields(): [owner: string, fields: Field[]][] {
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile)
  const { fileNames, options } = ts.parseJsonConfigFileContent({ ...config, include: ['src'] }, ts.sys, ROOT)
  const program = ts.createProgram(fileNames, options)
  const checker = program.getTypeChecker()
  const given = (type: ts.Type): Field[] => fieldsOf(checker, type).map(([path]) => [path, false])

  const commands = program
    .getSourceFiles()
    .filter(({ fileName }) => !relative(COMMANDS, fileName).startsWith('..'))
    .sort((a, b) => a.fileName.localeCompare(b.fileName, 'en'))
    .map((file): [string, Field[]] => [
      `JSON of ${relative(COMMANDS, file.fileName)
        .replace(/\.ts$/, '')
        .replace(/[\\/-]/g, ' ')}`,
      printedIn(file).flatMap((data) => given(checker.getTypeAtLocation(data))),
    ])

  const index = program.getSourceFile(join(ROOT, 'src/index.ts'))
  const library = index && checker.getSymbolAtLocation(index)
  const functions = (library ? checker.getExportsOfModule(library) : []).flatMap(
    (name): [string, Field[]][] => {
      const [signature] = checker.getTypeOfSymbol(name).getCallSignatures()
      if (!signature) return []
      const parameters = signature.parameters.filter((each) => !isContext(checker.getTypeOfSymbol(each)))
      const result = signature.getReturnType()

      return [
        [
          `options of ${name.name}`,
          parameters.flatMap((each) => fieldsOf(checker, checker.getTypeOfSymbol(each))),
        ],
        [`result of ${name.name}`, isContext(result) ? [] : given(checker.getAwaitedType(result) ?? result)],
      ]
    },
  )
  return [...commands, ...functions].filter(([, fields]) => fields.length > 0)
}

/** What a context holds is knos's own business. */
function isContext(type: ts.Type): boolean {
  return type.aliasSymbol?.name === 'Context'
}

function printedIn(node: ts.Node): ts.Expression[] {
  const found =
    ts.isCallExpression(node) && PRINTERS.has(node.expression.getText()) ? node.arguments.slice(0, 1) : []
  node.forEachChild((child) => void found.push(...printedIn(child)))
  return found
}

/** Lists and unions are looked through. `within` stops a type that holds itself. */
function fieldsOf(checker: ts.TypeChecker, type: ts.Type, within: readonly ts.Type[] = []): Field[] {
  if (within.includes(type)) return []
  const inside = (inner: ts.Type): Field[] => fieldsOf(checker, inner, [...within, type])
  if (type.isUnion()) return type.types.flatMap(inside)
  if (checker.isArrayLikeType(type)) return inside(type.getNumberIndexType() ?? type)
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return []
  return type.getProperties().flatMap((property): Field[] => {
    const required = !(property.flags & ts.SymbolFlags.Optional)
    const below = inside(checker.getTypeOfSymbol(property))
    return [
      [property.name, required],
      ...below.map(([path, needed]): Field => [`${property.name}.${path}`, required && needed]),
    ]
  })
}
