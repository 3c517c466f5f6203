import { quoteString } from '../../sql/print/quote.js';
import type { ReadRoutines, Routine } from '../routine.js';
import { type ColumnRow, toColumn } from './catalog.js';

export const readRoutines: ReadRoutines = async (ask, wanted) => {
  const named = (schemaColumn: string): string =>
    `${schemaColumn} = ${quoteString(wanted.schema, 'mysql')} AND specific_name = ${quoteString(wanted.name, 'mysql')}`;
  const found = await ask(
    `SELECT routine_schema, routine_name, routine_type FROM information_schema.routines WHERE ${named('routine_schema')}`,
  );
  const declared = await ask(
    `SELECT routine_type, parameter_mode, parameter_name, data_type, dtd_identifier, character_maximum_length,
      numeric_precision, numeric_scale, datetime_precision, collation_name
    FROM information_schema.parameters WHERE ${named('specific_schema')} AND ordinal_position > 0 ORDER BY ordinal_position`,
  );
  return found.map(([schema, routine, kind]) => ({
    schema: String(schema),
    name: String(routine),
    kind: kind as Routine['kind'],
    parameters: declared
      .filter(([owner]) => owner === kind)
      .map(([, mode, name, base, type, length, digits, scale, fraction, collation]) => {
        const row = {
          name,
          base,
          type,
          length,
          digits,
          scale,
          fraction,
          collation,
          nullable: 'YES',
          fallback: null,
        };
        return {
          ...toColumn(row as unknown as ColumnRow),
          isInput: mode !== 'OUT',
          isOutput: mode === 'OUT' || mode === 'INOUT',
        };
      }),
  }));
};
