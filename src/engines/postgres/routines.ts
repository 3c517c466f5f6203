import { quoteString } from '../../sql/print/quote.js';
import type { ReadRoutines, Routine, RoutineParameter } from '../routine.js';
import { type ColumnRow, type TypeRow, toColumn } from './catalog.js';
import { CATALOG_QUERIES } from './catalog-queries.js';

interface RoutineRow extends Omit<Routine, 'parameters'> {
  readonly defaults: number;
  readonly parameters: readonly (ColumnRow & { readonly mode: string })[] | null;
}

const routines = (schema: string, name: string): string => `
  SELECT n.nspname AS schema, p.proname AS name, p.pronargdefaults AS defaults,
    CASE p.prokind WHEN 'p' THEN 'PROCEDURE' ELSE 'FUNCTION' END AS kind,
    (SELECT json_agg(json_build_object('name', coalesce(nullif(p.proargnames[place], ''), 'arg' || place), 'type', type,
        'typeName', format_type(type, -1), 'modifier', -1, 'mode', coalesce(p.proargmodes[place], 'i')) ORDER BY place)
      FROM unnest(coalesce(p.proallargtypes, p.proargtypes::oid[])) WITH ORDINALITY AS a (type, place)) AS parameters
  FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
  WHERE lower(n.nspname) = lower(${schema}) AND lower(p.proname) = lower(${name}) AND p.prokind IN ('f', 'p')
    AND p.provariadic = 0`;

export const readRoutines: ReadRoutines = async (ask, { schema, name }) => {
  const all = async <Row>(query: string): Promise<Row[]> =>
    JSON.parse(String((await ask(`SELECT json_agg(found)::text FROM (${query}) found`))[0]?.[0] ?? '[]'));
  const [found, typeRows] = await Promise.all([
    all<RoutineRow>(routines(quoteString(schema, 'postgres'), quoteString(name, 'postgres'))),
    all<TypeRow>(CATALOG_QUERIES.types),
  ]);
  const types = new Map(typeRows.map((type) => [type.id, type]));
  return found.map(({ defaults, parameters: declared, ...routine }) => {
    const inputs = (declared ?? []).filter(({ mode }) => mode === 'i' || mode === 'b');
    const parameters = (routine.kind === 'PROCEDURE' ? (declared ?? []) : inputs).map(
      (row): RoutineParameter => ({
        ...toColumn(row, types),
        hasDefault: inputs.indexOf(row) >= inputs.length - defaults,
        generated: false,
        isInput: inputs.includes(row),
        isOutput: row.mode !== 'i',
      }),
    );
    return { ...routine, parameters };
  });
};
