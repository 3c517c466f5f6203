import { UnfitValue } from '../../codecs/codec.js';
import type { Json } from '../../common/json.js';
import type { StoredOrigin } from '../../guard/verdict.js';
import { fullName } from '../../sql/catalog.js';
import type { Citation } from '../attachment.js';
import {
  type BoundField,
  type BoundStep,
  findNamed,
  isFilled,
  sameTable,
} from '../declarations/bound-write.js';
import { expectsAnothers, rowsCited } from '../labels/cited-rows.js';
import type { Naming } from '../labels/row-labels.js';
import { type Cell, cellNamed, specOf } from '../values/column-spec.js';
import { carryOver, sameValue, storedValue } from '../values/normalise.js';
import { type EvidenceReader, mismatch, readOneRow } from './evidence-read.js';
import { anothersFlaw, type Stray } from './whose-evidence.js';

export interface CitedEvidence {
  readonly citations: readonly Citation[];
  /** Why a citation earned nothing. The agent and the reviewer both see these. */
  readonly warnings: readonly string[];
  readonly strays: readonly Omit<Stray, 'row'>[];
}

interface Proposed {
  readonly naming: Naming;
  readonly step: BoundStep;
  readonly key: readonly Cell[];
  readonly values: readonly Cell[];
}

type Judgement = { readonly column: string } | { readonly column: null; readonly flaw: string };

/** Throws if the cited column is stored and holds another value. */
function judge(
  field: BoundField,
  proposed: Json,
  cited: { readonly origin: StoredOrigin | null; readonly raw: Json },
  { naming: { catalog, access } }: Proposed,
): Judgement {
  const { origin, raw } = cited;
  const stored = catalog.tables
    .find((table) => origin && sameTable(table, origin.table))
    ?.columns.find(({ name }) => name === origin?.column);
  if (!origin || !stored)
    return { column: null, flaw: 'the query computes it, where it should show a stored column unchanged' };

  const column = `${fullName(origin.table)}.${origin.column}`;
  if (access.isMasked(origin.table, origin.column))
    return { column: null, flaw: `${column} is masked for you` };
  const found = storedValue(raw, specOf(stored, catalog.dialect));
  const asField = carryOver(found, field.column);
  if (asField instanceof UnfitValue || !sameValue(asField, proposed))
    throw mismatch(field.column.name, proposed, found, column);
  if (!field.acceptsEvidence(origin.table, origin.column))
    return { column: null, flaw: `the contract does not take ${column} as evidence for it` };
  if (origin.pinned) return { column: null, flaw: "the query's own conditions choose the value" };
  return { column };
}

/** Runs the agent's queries, and works out which proposed values they vouch for. */
export async function checkCitations(
  evidence: EvidenceReader,
  queries: readonly string[],
  proposed: Proposed,
): Promise<CitedEvidence> {
  const { naming, step, key, values } = proposed;
  const strays: Omit<Stray, 'row'>[] = [];
  const citations: Citation[] = [];
  const warnings: string[] = [];
  for (const [index, sql] of queries.entries()) {
    const what = `Evidence query ${index + 1}`;
    const { query, columns, row } = await readOneRow(evidence, sql, what);
    const all = query.origins();
    const origins = all.length === columns.length ? all : [];
    const fields = columns.map((output) => {
      const field = findNamed(step.fields, output, ({ column }) => column.name);
      return field && cellNamed(values, field.column.name) && !field.rule.relative && !isFilled(field.rule)
        ? field
        : undefined;
    });
    const rows = await rowsCited(naming, evidence.reader, step, key, { sql, row, origins, fields });
    const speaksFor = fields.flatMap((field, position) => {
      const cell = field && cellNamed(values, field.column.name);
      if (!field || !cell) return [];
      const [origin = null, cited] = [origins[position], rows.get(position)];
      let judgement = judge(field, cell.value, { origin, raw: row[position] ?? null }, proposed);
      if (origin && cited?.isAnothers && !expectsAnothers(step, field, origin)) {
        strays.push({ field: cell.column.name, cited });
        // The agent learns whose a row is only where that is why it earns nothing.
        if (judgement.column !== null) judgement = { column: null, flaw: anothersFlaw(step) };
      }
      if (judgement.column === null)
        warnings.push(`${what} proves nothing about ${cell.column.name}: ${judgement.flaw}.`);
      return [{ field: cell.column.name, column: judgement.column }];
    });
    if (speaksFor.length === 0)
      warnings.push(`${what} vouches for nothing: none of its columns is named after a proposed field.`);
    citations.push({ declared: false, sql, columns, row, speaksFor, rows: [...new Set(rows.values())] });
  }
  return { citations, warnings, strays };
}
