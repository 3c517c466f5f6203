import { ExactNumber } from '../../common/yaml/exact-number.js';
import type { PreparedField } from '../../gate/requests.js';
import type { Access } from '../../policy/access.js';
import type { TablePolicy } from '../../policy/table-policy.js';
import { canonicalJson, sha256 } from '../../protocol/canonical.js';
import { findInUtterance } from '../../protocol/presence.js';
import { chainOf, type TagClaim } from '../../protocol/provenance.js';
import type { Citation } from '../attachment.js';
import type { BoundField } from '../declarations/bound-write.js';
import { kindOf } from '../filing.js';
import type { Cell } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';
import { WriteRefusal } from '../write-refusal.js';

/** A citation ranks below a source because the agent chose its row. */
const CONFIDENCE = { source: 1, citation: 0.9, conversation: 0.8, inferred: 0.5 } as const;

export interface Grounds {
  readonly access: Access;
  readonly policy: TablePolicy;
  readonly databaseId: string;
  /** Those of sources come first. */
  readonly citations: readonly Citation[];
  readonly citationWarnings: readonly string[];
  readonly fromRules: readonly Cell[];
  readonly utterance: string | undefined;
  readonly at: string;
}

export const inferred = (name: string, at: string): TagClaim => ({
  source: 'Inferred',
  confidence: CONFIDENCE.inferred,
  note: `Proposed with no evidence: ${name}`,
  at,
});

function fromCitation({ column }: Cell, { citations, databaseId, at }: Grounds): TagClaim | null {
  for (const { declared, sql, row, speaksFor } of citations) {
    const stored = speaksFor.find((each) => each.field === column.name && each.column !== null)?.column;
    if (!stored) continue;
    const contentHash = sha256(canonicalJson({ sql, row }));
    return {
      source: 'External',
      confidence: declared ? CONFIDENCE.source : CONFIDENCE.citation,
      note: `${declared ? 'Looked up in' : 'Cited from'} ${stored}`,
      at,
      binding: {
        kind: 'external-ref',
        ref: { system: `database:${databaseId}`, recordId: stored, fetchedAt: at, contentHash },
      },
    };
  }
  return null;
}

function fromRule(cell: Cell, { fromRules, policy, at }: Grounds): TagClaim | null {
  if (!fromRules.includes(cell)) return null;
  const isListed = policy.filters.some(
    ({ kind, column }) => kind === 'values' && column === cell.column.stored,
  );
  return {
    source: 'Computed',
    confidence: CONFIDENCE.source,
    note: "Set by the contract's row rule for this proposer",
    at,
    binding: {
      kind: 'computation-ref',
      ref: { rule: isListed ? 'required_filter_values' : 'access.rows', inputs: [] },
    },
  };
}

function fromUtterance({ column, value }: Cell, { utterance, at }: Grounds): TagClaim | null {
  if (utterance === undefined) return null;
  const plain = withoutCurrency(value, column);
  // A decimal is padded to its column's scale, and people say "5" for 5.00.
  const unpadded =
    column.type.family === 'decimal' && typeof plain === 'string'
      ? ExactNumber.parse(plain)?.text
      : undefined;
  const binding =
    findInUtterance(plain, utterance) ?? (unpadded ? findInUtterance(unpadded, utterance) : null);
  const note = `Literally present in the turn: ${column.name}`;
  return binding && { source: 'Conversation', confidence: CONFIDENCE.conversation, note, at, binding };
}

/** Gives each value the best grade that the gateway itself can establish. */
export function gradeFields(
  values: readonly Cell[],
  fields: readonly BoundField[],
  grounds: Grounds,
): PreparedField[] {
  const unproven: string[] = [];
  const prepared = values.map((cell) => {
    const { column, value } = cell;
    const field = fields.find((each) => each.column.name === column.name);
    const claim = fromCitation(cell, grounds) ?? fromRule(cell, grounds) ?? fromUtterance(cell, grounds);
    if (!claim && field?.require_evidence)
      unproven.push(
        `${column.name} needs evidence: add a query that returns one row and shows ${field.evidenceFrom(grounds.access) ?? 'the stored value'} AS ${column.name}, finding the row by other columns.`,
      );
    return {
      name: column.name,
      kind: kindOf(column),
      value,
      provenance: chainOf(claim ?? inferred(column.name, grounds.at)),
      isMandatory: field?.required ?? true,
    };
  });
  if (unproven.length > 0)
    throw new WriteRefusal(
      'blocked',
      'evidence-required',
      [...unproven, ...grounds.citationWarnings].join('\n'),
    );
  return prepared;
}
