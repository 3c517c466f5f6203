import { ExactNumber } from '../../common/yaml/exact-number.js';
import type { Access } from '../../policy/access.js';
import type { TablePolicy } from '../../policy/table-policy.js';
import { canonicalJson, sha256 } from '../../protocol/canonical.js';
import { findInUtterance } from '../../protocol/presence.js';
import type { TagClaim } from '../../protocol/provenance.js';
import type { Voucher } from '../attachment.js';
import { type BoundField, isFilled } from '../declarations/bound-write.js';
import type { RowCell } from '../rows/row.js';
import { type Cell, cellNamed } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';
import { heldIn } from './current-row.js';
import type { Draft, Refuse } from './draft.js';

/** A citation ranks below a source because the agent chose its row. */
const CONFIDENCE = { source: 1, citation: 0.9, conversation: 0.8, inferred: 0.5 } as const;

export interface Grounds {
  readonly access: Access;
  readonly policy: TablePolicy;
  readonly databaseId: string;
  readonly fields: readonly BoundField[];
  /** The step's query, and the stored columns that it showed. */
  readonly query: string | null;
  readonly vouchers: readonly Voucher[];
  readonly utterance: string | undefined;
  readonly at: string;
}

export const inferred = (name: string, at: string): TagClaim => ({
  source: 'Inferred',
  confidence: CONFIDENCE.inferred,
  note: `Proposed with no evidence: ${name}`,
  at,
});

type Graded = Pick<RowCell, 'grade' | 'claim'>;

function external(
  stored: string,
  isDeclared: boolean,
  content: unknown,
  { databaseId, at }: Grounds,
): Graded {
  const ref = { system: `database:${databaseId}`, recordId: stored, fetchedAt: at };
  return {
    grade: isDeclared ? 'source' : 'cited',
    claim: {
      source: 'External',
      confidence: isDeclared ? CONFIDENCE.source : CONFIDENCE.citation,
      note: `${isDeclared ? 'Looked up in' : 'Cited from'} ${stored}`,
      at,
      binding: {
        kind: 'external-ref',
        ref: content ? { ...ref, contentHash: sha256(canonicalJson(content)) } : ref,
      },
    },
  };
}

const voucherFor = ({ column }: Cell, vouchers: readonly Voucher[]): string | undefined =>
  vouchers.find((each) => each.field === column.name && each.column !== null)?.column ?? undefined;

/** Those of sources come first. */
function fromCitation(cell: Cell, { citations }: Draft, grounds: Grounds): Graded | null {
  for (const { declared, sql, row, speaksFor } of citations) {
    const stored = voucherFor(cell, speaksFor);
    if (stored) return external(stored, declared, sql && { sql, row }, grounds);
  }
  const shown = voucherFor(cell, grounds.vouchers);
  return shown ? external(shown, false, null, grounds) : null;
}

function fromRule(cell: Cell, field: BoundField | undefined, { policy, at }: Grounds): Graded {
  const isListed = policy.filters.some(
    ({ kind, column }) => kind === 'values' && column === cell.column.stored,
  );
  const [rule, note] =
    field && isFilled(field.rule)
      ? ['writes.fields', 'Set by the contract']
      : [
          isListed ? 'required_filter_values' : 'access.rows',
          "Set by the contract's row rule for this proposer",
        ];
  const binding = { kind: 'computation-ref', ref: { rule, inputs: [] } } as const;
  return { grade: 'rule', claim: { source: 'Computed', confidence: CONFIDENCE.source, note, at, binding } };
}

function fromUtterance({ column, value }: Cell, { utterance, query, at }: Grounds): Graded | null {
  if (utterance === undefined || query !== null) return null;
  const plain = withoutCurrency(value, column);
  // A decimal is padded to its column's scale, and people say "5" for 5.00.
  const unpadded =
    column.type.family === 'decimal' && typeof plain === 'string'
      ? ExactNumber.parse(plain)?.text
      : undefined;
  const binding =
    findInUtterance(plain, utterance) ?? (unpadded ? findInUtterance(unpadded, utterance) : null);
  const note = `Literally present in the turn: ${column.name}`;
  return (
    binding && {
      grade: 'words',
      claim: { source: 'Conversation', confidence: CONFIDENCE.conversation, note, at, binding },
    }
  );
}

/** Gives each value the best grade that the gateway itself can establish. */
export function gradeRow(
  row: Draft,
  grounds: Grounds,
  warnings: readonly string[],
  refuse: Refuse,
): RowCell[] {
  const { fields, access, query, at } = grounds;
  const declared = fields.flatMap(({ column }) => cellNamed(row.values, column.name) ?? []);
  const unproven: BoundField[] = [];
  const cells = [...new Set([...declared, ...row.fromRules])].map((cell): RowCell => {
    const { column, value } = cell;
    const field = fields.find((each) => each.column.name === column.name);
    const graded = row.fromRules.includes(cell)
      ? fromRule(cell, field, grounds)
      : (row.vouched?.get(column.name) ??
        fromCitation(cell, row, grounds) ??
        (field?.rule.relative ? null : fromUtterance(cell, grounds)));
    if (!graded && field?.require_evidence) unproven.push(field);
    const { grade, claim } = graded ?? {
      grade: query === null ? 'agent' : 'query',
      claim: inferred(column.name, at),
    };
    return { column, value, previous: heldIn(row, column), grade, claim };
  });
  const needs = unproven.map(({ column: { name }, evidenceFrom }) => {
    const shown = `${evidenceFrom(access) ?? 'the stored value'} AS ${name}`;
    return query === null
      ? `${name} needs evidence: add a query that returns one row and shows ${shown}, finding the row by other columns.`
      : `${name} needs evidence: have the query show ${shown}, unchanged.`;
  });
  if (needs.length > 0)
    refuse(row, 'evidence-required', [...needs, ...warnings].join('\n'), unproven[0]?.column.name);
  return cells;
}
