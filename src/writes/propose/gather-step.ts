import { groupsOf } from '../../common/collections.js';
import type { Citation, FiledStep } from '../attachment.js';
import { type BoundStep, isFilled } from '../declarations/bound-write.js';
import { NONE, placeOf, type Row } from '../rows/row.js';
import { isNumeric } from '../values/amounts.js';
import { type ColumnSpec, cellStoredIn } from '../values/column-spec.js';
import type { GivenStep } from './arguments.js';
import { type Checked, checkRows, type Setting } from './check-rows.js';
import { checkCitations } from './citations.js';
import { type Draft, type GatheredStep, type Gathering, namingOf, refuserFor } from './draft.js';
import { rowsOfQuery } from './from-query.js';
import { gradeRow } from './grades.js';
import { cellsFilled, cellsFromRules, rulesOf, type Scope, scopeOf } from './scope.js';
import { anothersFlaw, checkQueryRows, checkSourceRows } from './whose-evidence.js';

/** For a foreign key that the database does not declare. */
const NAMED_AS_ID = /(?:^|_)(?:id|ID)$|[a-z]I[dD]$/;

function quantitiesOf(
  { table, keyColumns, references }: BoundStep,
  columns: readonly ColumnSpec[],
): string[] {
  const naming = [
    ...keyColumns.map(({ stored }) => stored),
    ...table.primaryKey,
    ...references.flatMap((each) => each.columns),
  ];
  return [...new Set(columns.filter(isNumeric).map(({ stored }) => stored))].filter(
    (name) => !naming.includes(name) && !NAMED_AS_ID.test(name),
  );
}

function filedStep(
  scope: Scope,
  checked: Checked,
  rows: readonly Row[],
  citations: readonly Citation[],
): FiledStep {
  const { step, access, rowColumns, withheld, listed } = scope;
  const { declaration, table, keyColumns } = step;
  const set = new Map(rows.flatMap(({ cells }) => cells.map(({ column }) => [column.name, column] as const)));
  const declared = step.fields.filter(({ column }) => set.has(column.name));
  const fields = [...new Set([...declared.map(({ column }) => column), ...set.values()])];
  const names = (keeps: (column: ColumnSpec) => boolean): string[] =>
    fields.filter(keeps).map(({ name }) => name);
  const fieldOf = (column: ColumnSpec): BoundStep['fields'][number] | undefined =>
    declared.find((field) => field.column === column);
  const matched = new Set(
    rows.flatMap(({ sources }) => sources.flatMap(({ match }) => match.map(({ column }) => column.name))),
  );
  return {
    name: declaration.name,
    description: declaration.description,
    operation: declaration.operation,
    table: { schema: table.schema, name: table.name },
    onlyIf: declaration.only_if,
    keyColumns,
    fields,
    required: names((column) => fieldOf(column)?.required ?? true),
    fixed: [...new Set([...matched, ...names((column) => isFilled(fieldOf(column)?.rule ?? {}))])],
    rules: rulesOf({ ...step, fields: declared }),
    rowColumns,
    withheld,
    quantities: quantitiesOf(step, [...fields, ...rowColumns]),
    listed,
    masked: step.routine ? [] : names(({ stored }) => access.isMasked(table, stored)),
    mayBeHidden: { before: false, after: declaration.may_leave },
    namingHiddenRows: checked.namingHiddenRows,
    cascade: declaration.cascade,
    cascades: checked.cascades,
    triggers: checked.triggers,
    citations,
    sources: [],
    key: [],
    row: [],
    many: null,
  };
}

/** Checks the scope, reads the rows and the evidence, and grades each value. It changes nothing. */
export async function gatherStep(
  gathering: Gathering,
  { step, rows: listed, query }: GivenStep,
  setting: Omit<Setting, 'isFromQuery'>,
): Promise<GatheredStep> {
  const {
    context,
    catalog,
    access,
    faults,
    toolName: tool,
    signal,
    budget,
    utterance,
    at,
    carry,
  } = gathering;
  const { name, operation } = step.declaration;
  const scope = scopeOf(step, access, catalog);
  const { rows: given, vouchers } =
    query === null ? { rows: listed, vouchers: [] } : await rowsOfQuery(gathering, step, query);
  const filled = cellsFilled(
    step,
    setting.earlier.map(({ filed }) => filed.name),
  );
  const ruled = cellsFromRules(scope, filled);
  const drafts = given
    .flatMap((row) => (carry ? (carry(step, row) ?? []) : row))
    .map((row): Draft => {
      const fromRules = [
        ...filled,
        ...ruled.filter(({ column }) => !cellStoredIn(row.values, column.stored)),
      ];
      // Spelt out, since a spread here makes every later look at a row several times slower.
      const { number, key, expect, evidence, warnings, vouched } = row;
      const values = [...row.values, ...fromRules];
      return {
        number,
        key,
        expect,
        evidence,
        warnings,
        vouched,
        values,
        fromRules,
        current: NONE,
        sources: NONE,
        citations: NONE,
      };
    });
  const checked = await checkRows(gathering, scope, drafts, { ...setting, isFromQuery: query !== null });

  const isMany = query !== null || drafts.length > 1;
  const evidence = { reader: context.reader, caller: access.caller, tool, signal, budget };
  const grounds = {
    access,
    policy: scope.policy,
    databaseId: context.databaseId,
    fields: step.fields,
    query,
    vouchers,
    utterance,
    at,
  };
  const refuse = refuserFor(gathering, step);
  const [rows, citations, warnings]: [Row[], Citation[], string[]] = [[], [], []];
  const naming = namingOf(gathering);
  const strays = [
    ...(await checkSourceRows(naming, step, checked.rows)),
    ...(await checkQueryRows(naming, step, vouchers, checked.rows)),
  ];
  const doubted = new Map(
    groupsOf(strays, ({ row }) => String(row)).map((group) => [
      group[0]?.row,
      group.map(({ field }) => field),
    ]),
  );
  for (const row of checked.rows) {
    const { number, key, values, sources } = row;
    const cited =
      row.evidence.length === 0
        ? { citations: NONE, warnings: NONE, strays: NONE }
        : await checkCitations(evidence, row.evidence, { naming, step, key, values }).catch(
            (error: unknown) => faults.take(name, number, error),
          );
    if (!cited) continue;
    strays.push(...cited.strays.map((stray) => ({ ...stray, row: number })));
    row.citations = [...row.citations, ...cited.citations];
    citations.push(
      ...(isMany ? cited.citations.map((each) => ({ ...each, forRow: number })) : row.citations),
    );
    const place = isMany || name !== null ? `${placeOf(name, isMany ? [number] : [])}: ` : '';
    if (operation !== 'delete') warnings.push(...cited.warnings.map((warning) => place + warning));
    const held = operation === 'delete' ? row.current.slice(0, scope.rowColumns.length) : NONE;
    const unproven = doubted.get(number);
    const own = unproven
      ? { ...grounds, vouchers: vouchers.filter(({ field }) => !unproven.includes(field)) }
      : grounds;
    const flaws = unproven
      ? [...cited.warnings, `Nothing proves ${unproven.join(' and ')}: ${anothersFlaw(step)}.`]
      : cited.warnings;
    rows.push({ number, key, cells: gradeRow(row, own, flaws, refuse), held, sources });
  }
  const sound = faults.sound(name, rows);
  const origin = isMany ? { query, vouchers, unchanged: checked.unchanged } : null;
  return { step, filed: filedStep(scope, checked, sound, citations), rows: sound, origin, warnings, strays };
}
