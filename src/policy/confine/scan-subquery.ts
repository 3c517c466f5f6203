// The subquery that stands for one scan of a ruled table.
import type { BoundQuery, Scan } from '../../sql/bind/bound-query.js';
import type { Schema } from '../../sql/bind/schema.js';
import * as build from '../../sql/syntax/build.js';
import type { DerivedTable, Expr, FromItem, Identifier, SelectItem } from '../../sql/syntax/tree.js';
import { isBlockedBy } from '../decide/terms.js';
import type { ColumnMask, TablePolicy } from '../table-policy.js';
import { printed, storedItem } from './printed.js';

export interface ScanColumn {
  readonly name: string;
  readonly mask: ColumnMask | undefined;
  readonly blocked: boolean;
}

export interface PolicedScan {
  readonly scan: Scan;
  readonly policy: TablePolicy;
}

export interface RuledScan extends PolicedScan {
  /** What the query knows the subquery by. */
  readonly name: Identifier | null;
  readonly table: readonly string[];
  /** Null where there is no catalog to list them. */
  readonly columns: readonly ScanColumn[] | null;
  readonly condition: Expr | null;
  /** The query's own conditions that cannot fail, which let the engine use an index inside the fence. */
  readonly copies: readonly Expr[];
  readonly fence: string | null;
}

/** Only those that the query could mean: a fence makes the engine fetch all, and a role may be granted only some. */
export function scanColumns(
  bound: BoundQuery,
  { catalog, spec }: Schema,
  scan: Scan,
  policy: TablePolicy,
): ScanColumn[] | null {
  if (!catalog) return null;
  const { relation, slots } = scan.source;
  // Leaving one out would change the numbers in the names of its namesakes.
  const needsAll = spec.columns.numbersNamesakesInJoins && hasBracketedJoin(scan.source.block.select.from);
  const columns: ScanColumn[] = [];
  const { strayNames } = bound;
  const strayKeys = strayNames.length > 0 ? new Set<string | null>(strayNames.map(({ key }) => key)) : null;
  for (const outputs of [relation.outputs, relation.hidden])
    for (const output of outputs) {
      const { stored, key } = output;
      const isNeeded = slots.has(output) || strayKeys?.has(key) || (needsAll && outputs === relation.outputs);
      if (!stored || !isNeeded) continue;
      const { name } = stored;
      const mask = policy.masks.size > 0 ? policy.masks.get(name.toLowerCase()) : undefined;
      const blocked = policy.blocks.length > 0 && isBlockedBy(policy.blocks, name);
      columns.push({ name, mask: blocked ? undefined : mask, blocked });
    }
  return columns;
}

const hasBracketedJoin = (from: FromItem | null): boolean =>
  from?.kind === 'join' && (from.alias !== null || from.right.kind === 'join' || hasBracketedJoin(from.left));

const NULL = build.literal('null', 'NULL');
const FALSE = build.literal('boolean', 'FALSE');
const ANY_ROW = [build.selectItem(build.literal('number', '1'), build.identifier('policy row'))];
const EVERY_COLUMN = [build.selectItem(build.star(build.NONE, 0))];

export function scanSubquery(plan: RuledScan, schema: Schema): DerivedTable {
  const { spec } = schema;
  const { scan, policy, name, table, columns, condition, copies, fence } = plan;
  const { ref } = scan;
  const inner = build.table(
    table.map((part) => build.identifier(part)),
    ref.start,
  );
  inner.alias = { name: build.identifier(policy.alias), columns: build.NONE };
  inner.only = ref.only;
  inner.partitions = ref.partitions;
  // An index on a hidden column would give the rows in its order.
  if (policy.masks.size + policy.blocks.length === 0) inner.hints = ref.hints;
  if (!spec.policy.samplesSubqueries) inner.sample = ref.sample;
  const items = columns ? columns.map((column) => itemFor(policy.alias, column, schema)) : EVERY_COLUMN;
  const shown = items.length > 0 ? items : ANY_ROW;
  const conditions = condition ? [printed(condition, schema), ...copies] : copies;
  const query = build.selectFrom(
    shown,
    inner,
    conditions.length > 0 ? build.joined('AND', conditions) : null,
  );
  if (fence && spec.policy.fenceNeedsUnion) {
    const operands = [query.body, build.selectFrom(shown, inner, FALSE).body];
    query.body = { kind: 'set-operation', start: 0, operator: 'UNION', all: true, byName: false, operands };
  }
  if (fence) query.limit = build.construct('clause', [fence], build.NONE, 0);
  return {
    kind: 'derived',
    start: ref.start,
    lateral: false,
    query,
    alias: name && { name, columns: ref.alias?.columns ?? build.NONE },
    sample: inner.sample ? null : ref.sample,
  };
}

/** A blocked column keeps its place, for `* EXCLUDE` and for a list of new names, and holds nothing. */
function itemFor(alias: string, { name, mask, blocked }: ScanColumn, schema: Schema): SelectItem {
  if (blocked || mask)
    return build.selectItem(mask ? printed(mask.value, schema) : NULL, build.identifier(name));
  return storedItem(alias, name, schema);
}
