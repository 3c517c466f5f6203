// A change set is one Affidavit. A step of one row has a field for each value. One of many has a field for each
// column, with its weakest grade, and one more for the rows as a whole.
import type { Json } from '../../common/json.js';
import { inStep } from '../../contract/declared-write.js';
import type { PreparedField, Proposal } from '../../gate/requests.js';
import type { FieldKind, Operation } from '../../protocol/affidavit.js';
import { canonicalJson, deriveId, sha256 } from '../../protocol/canonical.js';
import { chainOf, type TagClaim } from '../../protocol/provenance.js';
import { fullName, type TypeFamily } from '../../sql/catalog.js';
import type { FiledStep } from '../attachment.js';
import { type ColumnSpec, valuesOf } from '../values/column-spec.js';
import { ROWS_FIELD } from './accepted.js';
import { annexOf } from './annex.js';
import type { RowCell, Step } from './row.js';

/** The protocol has no delete: one is filed as an update of this field. */
const DELETED_FIELD = 'deleted';

/** A call with no arguments would swear to nothing. */
const CALLED_FIELD = 'called';

const KINDS: Partial<Record<TypeFamily, FieldKind>> = {
  integer: 'number',
  decimal: 'number',
  float: 'number',
  date: 'date',
  timestamp: 'date',
  timestamptz: 'date',
  enum: 'enum',
  boolean: 'enum',
};

export const kindOf = ({ type }: ColumnSpec): FieldKind => KINDS[type.family] ?? 'text';

/** The grade of whatever has none of its own, by its field's name. */
type ClaimOf = (name: string) => TagClaim;

type Sworn = PreparedField & { readonly previous: Json };

function swornOf({ filed, rows }: Step, digest: string, claimOf: ClaimOf): Sworn[] {
  const field = (
    name: string,
    kind: FieldKind,
    value: Json,
    previous: Json,
    claim = claimOf(name),
  ): Sworn => ({
    name: inStep(filed.name, name),
    kind,
    value,
    previous,
    provenance: chainOf(claim),
    isMandatory: filed.required.includes(name) || !filed.fields.some((each) => each.name === name),
  });
  const own = filed.fields.flatMap((column) => {
    const cells = rows.flatMap((row) => row.cells.find((cell) => cell.column.name === column.name) ?? []);
    const confidence = ({ claim }: RowCell): number => claim?.confidence ?? 0;
    const { value, previous, claim } = cells.reduce((weakest, cell) =>
      confidence(cell) < confidence(weakest) ? cell : weakest,
    );
    return filed.many
      ? field(column.name, 'text', { count: cells.length, digest }, null, claim)
      : field(column.name, kindOf(column), value, previous, claim);
  });
  if (filed.operation === 'delete') own.push(field(DELETED_FIELD, 'enum', true, false));
  if (own.length === 0) own.push(field(CALLED_FIELD, 'enum', true, null));
  if (!filed.many) return own;
  // It is no stronger than its weakest column, and must not weaken the whole.
  const tags = own.flatMap(({ provenance }) => provenance?.current ?? []);
  const weakest = tags.reduce((least, tag) => (tag.confidence < least.confidence ? tag : least));
  return [...own, field(ROWS_FIELD, 'text', { count: rows.length, digest }, null, weakest)];
}

function entityIdOf(steps: readonly FiledStep[], digest: string): string {
  const [{ key, name, many }] = steps as [FiledStep];
  if (name !== null || many)
    return deriveId({ digest, steps: steps.map((step) => [fullName(step.table), valuesOf(step.key)]) });
  const single = key.length === 1 ? key[0]?.value : undefined;
  const isPlain = typeof single === 'number' || (typeof single === 'string' && single.trim() !== '');
  return isPlain ? String(single) : canonicalJson(valuesOf(key));
}

/** The part of a filing that says what is written. */
export function swornTo(
  steps: readonly Step[],
  claimOf: ClaimOf,
): Pick<Proposal, 'operation' | 'fields' | 'previousValues' | 'annex'> {
  const annex = annexOf(steps);
  const digest = annex === undefined ? '' : sha256(annex);
  const sworn = steps.flatMap((step) => swornOf(step, digest, claimOf));
  const filed = steps.map((step) => step.filed);
  const shared = {
    entityType: fullName((filed[0] as FiledStep).table),
    fields: sworn.map(({ name }) => name),
  };
  const operation: Operation = filed.every(({ operation }) => operation === 'create' || operation === 'call')
    ? { kind: 'create', entityId: null, ...shared }
    : { kind: 'update', entityId: entityIdOf(filed, digest), ...shared };
  return {
    operation,
    fields: sworn.map(({ previous: _, ...field }) => field),
    previousValues: Object.fromEntries(sworn.map(({ name, previous }) => [name, previous])),
    annex,
  };
}
