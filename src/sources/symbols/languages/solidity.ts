import { posix } from 'node:path'
import { field, type Language, unquoted } from '../language'

export const solidity: Language = {
  grammar: 'solidity',
  extensions: ['sol'],
  definitions: {
    contract_declaration: 'contract',
    interface_declaration: 'interface',
    library_declaration: 'library',
    struct_declaration: 'struct',
    enum_declaration: 'enum',
    user_defined_type_definition: 'type',
    function_definition: 'function',
    modifier_definition: 'modifier',
    event_definition: 'event',
    error_declaration: 'error',
    state_variable_declaration: 'variable',
    constant_variable_declaration: 'constant',
  },
  imports: { import_directive: (node) => [unquoted(field(node, 'source'))] },
  resolve: (specifier, from, paths) =>
    specifier.startsWith('.')
      ? paths.first([posix.join(posix.dirname(from), specifier)])
      : paths.endingIn([specifier, specifier.replace(/^@[^/]+\//, '')], from),
}
