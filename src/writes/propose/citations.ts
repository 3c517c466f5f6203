import { UnfitValue } from '../../codecs/codec.js';
import type { Json } from '../../common/json.js';
import type { StoredOrigin } from '../../guard/verdict.js';
import type { Access } from '../../policy/access.js';
import { type Catalog, fullName } from '../../sql/catalog.js';
import type { Citation } from '../attachment.js';
import { type BoundField, findNamed, isFilled, sameTable } from '../declarations/bound-write.js';
import { type Cell, cellNamed, specOf } from '../values/column-spec.js';
import { carryOver, sameValue, storedValue } from '../values/normalise.js';
import { type EvidenceReader, mismatch, readOneRow } from './evidence-read.js';

export interface CitedEvidence {
  readonly citations: readonly Citation[];
  /** Why a citation earned nothing. The agent and the reviewer both see these. */
  readonly warnings: readonly string[];
}

interface Proposed {
  readonly catalog: Catalog;
  readonly access: Access;
  readonly fields: readonly BoundField[];
  readonly values: readonly Cell[];
}

type Judgement = { readonly column: string } | { readonly column: null; readonly flaw: string };

/** Throws if the cited column is stored and holds another value. */
function judge(
  field: BoundField,
  proposed: Json,
  cited: { readonly origin: StoredOrigin | null; readonly raw: Json },
  { catalog, access }: Proposed,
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
  const { fields, values } = proposed;
  const citations: Citation[] = [];
  const warnings: string[] = [];
  for (const [index, sql] of queries.entries()) {
    const what = `Evidence query ${index + 1}`;
    const { query, columns, row } = await readOneRow(evidence, sql, what);
    const all = query.origins();
    const origins = all.length === columns.length ? all : [];
    const speaksFor = columns.flatMap((output, position) => {
      const field = findNamed(fields, output, ({ column }) => column.name);
      const cell = field && cellNamed(values, field.column.name);
      if (!field || !cell || field.rule.relative || isFilled(field.rule)) return [];
      const cited = { origin: origins[position] ?? null, raw: row[position] ?? null };
      const judgement = judge(field, cell.value, cited, proposed);
      if (judgement.column === null)
        warnings.push(`${what} proves nothing about ${cell.column.name}: ${judgement.flaw}.`);
      return [{ field: cell.column.name, column: judgement.column }];
    });
    if (speaksFor.length === 0)
      warnings.push(`${what} vouches for nothing: none of its columns is named after a proposed field.`);
    citations.push({ declared: false, sql, columns, row, speaksFor });
  }
  return { citations, warnings };
}
