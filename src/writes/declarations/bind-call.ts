import type { DeclaredStep } from '../../contract/declared-write.js';
import type { Routine } from '../../engines/routine.js';
import type { CatalogTable, TableName } from '../../sql/catalog.js';
import { hasRoutines, type Routines } from '../target/routines.js';
import { bindField } from './bind-field.js';
import { type BoundStep, findNamed } from './bound-write.js';
import type { CatalogNames } from './catalog-names.js';

const inputsOf = ({ parameters }: Routine): Routine['parameters'] =>
  parameters.filter(({ isInput }) => isInput);

/** A field is checked against an argument as it is against a column. */
const asTable = ({ schema, name }: TableName, columns: CatalogTable['columns']): CatalogTable => ({
  schema,
  name,
  kind: 'table',
  columns,
  primaryKey: [],
  uniqueKeys: [],
  foreignKeys: [],
  parents: [],
  transactional: true,
});

function choose(
  { table: name, fields }: DeclaredStep,
  candidates: readonly Routine[],
  names: CatalogNames,
): Routine | undefined {
  const given = Object.keys(fields);
  const fits = (routine: Routine): boolean => {
    const inputs = inputsOf(routine);
    const named = given.map((field) => findNamed(inputs, field, (input) => input.name));
    return !named.includes(undefined) && inputs.every((input) => input.hasDefault || named.includes(input));
  };
  const [only, another] = candidates.filter(fits);
  if (only && !another) return only;
  if (candidates.length === 0)
    return names.fault(`The database has no procedure or function ${name} that the writing role may run.`);
  const takes = candidates
    .map(
      (each) =>
        `(${inputsOf(each)
          .map((input) => input.name)
          .join(', ')})`,
    )
    .join(' or ');
  return names.fault(
    only
      ? `Several routines called ${name} take these arguments. Give one a name of its own.`
      : `The fields must be the arguments of ${name}, which takes ${takes}.`,
  );
}

export function bindCall(
  declaration: DeclaredStep,
  routines: Routines | undefined,
  names: CatalogNames,
): BoundStep | undefined {
  if (!hasRoutines(names.catalog.dialect))
    return names.fault('Only PostgreSQL and MySQL have procedures to call.');
  const bare = { declaration, key: [], keyColumns: [], fields: [], references: [], onlyIf: null };
  if (!routines)
    return { ...bare, table: asTable({ schema: '', name: declaration.table }, []), routine: null };
  const routine = choose(declaration, routines.get(declaration.table) ?? [], names);
  if (!routine) return undefined;
  const table = asTable(routine, inputsOf(routine));
  const fields = Object.entries(declaration.fields).flatMap(
    ([name, field]) => bindField(name, field, declaration, table, names) ?? [],
  );
  return { ...bare, table, fields, routine };
}
