// A value that a CHECK, a domain or the table's partitions refuse.
import { fullName } from '../../sql/catalog.js';
import { isKnown, PLACE, type Shape, withInputs, wouldBe } from '../looking/would-be.js';
import { placesIn } from './comparing.js';
import type { ChangedRow } from './plan.js';
import type { CheckRule } from './rules/table-rules.js';
import { blame, inWords, knowsValues, NOTHING_FOUND, type Scene, subjects, type Verdict } from './scene.js';

const LONGEST_SHOWN = 300;

/** The time of execution will fall in today's partition, or in a later one. */
const roughly = (row: ChangedRow): ChangedRow => ({
  ...row,
  set: new Map(
    [...row.set].map(([name, each]) => [
      name,
      each.about === undefined ? each : { ...each, value: each.about },
    ]),
  ),
});

function messageOf({ kind, shown }: CheckRule, table: string, fields: readonly string[]): string {
  const condition = shown.length > LONGEST_SHOWN ? `${shown.slice(0, LONGEST_SHOWN)}…` : shown;
  const subject = fields.length > 0 ? `this ${inWords(fields)}` : 'the row';
  if (kind === 'partition') return `No partition of ${table} takes ${subject}.`;
  return `${kind === 'domain' ? 'Its type' : `A check of ${table}`} refuses ${subject}: ${condition}.`;
}

export async function judgeCheck(scene: Scene, rule: CheckRule): Promise<Verdict> {
  const { looker, table } = scene;
  const columns = withInputs(table, rule.columns);
  const rows = subjects(scene, columns, false)
    .map((row) => (rule.kind === 'partition' ? roughly(row) : row))
    .filter((row) => isKnown(row, columns));
  if (rows.length === 0) return NOTHING_FOUND;
  const from = wouldBe(scene.shapeOf(table) as Shape, columns, rows);
  const refused = placesIn(
    await looker.beforeWriting(`SELECT ${PLACE} FROM ${from} WHERE NOT (${rule.condition})`),
  );
  return {
    findings: rows
      .filter((_, place) => refused.has(place))
      .map((row) => {
        const blamed = blame(scene, row, columns);
        const message = messageOf(rule, fullName(table), blamed.fields);
        return { ...blamed, code: 'check-failed', message, isSecret: !knowsValues(scene, row, columns) };
      }),
    grounds:
      rule.kind === 'domain'
        ? null
        : {
            tables: scene.step.operation === 'create' ? [] : [table],
            columns: columns.map(({ name }) => name),
            atCommit: false,
          },
  };
}
