import type { JsonObject } from '../../common/json.js';
import type { PreparedField } from '../../gate/requests.js';
import type { Caller } from '../../policy/caller.js';
import type { Budget } from '../../reads/budget.js';
import type { Catalog } from '../../sql/catalog.js';
import { ATTACHMENT_FORMAT, DELETED_FIELD, type WriteAttachment } from '../attachment.js';
import type { WriteContext } from '../context.js';
import type { BoundWrite } from '../declarations/bound-write.js';
import { reviewTermsOf } from '../declarations/terms.js';
import { deletedField } from '../filing.js';
import { triggersFor } from '../side-effects.js';
import { inTarget } from '../target/rows.js';
import { type Cell, cellNamed, valuesOf } from '../values/column-spec.js';
import { checkRequired, type GivenCells, type WriteRequest } from './arguments.js';
import { checkCitations } from './citations.js';
import { readCurrentRow } from './current-row.js';
import { gradeFields, inferred } from './grades.js';
import { refuseMaskShapes } from './masked-values.js';
import { cellsFromRules, scopeOf } from './scope.js';
import { lookUpSources } from './sources.js';
import { checkWouldBeRow } from './would-be-row.js';

export interface Subject {
  readonly write: BoundWrite;
  readonly catalog: Catalog;
  readonly caller: Caller;
  readonly budget: Budget | undefined;
  readonly at: string;
}

/** A proposal that has passed every check, with all that was found out about it. */
export interface Gathered {
  readonly attachment: WriteAttachment;
  readonly fields: readonly PreparedField[];
  readonly values: readonly Cell[];
  readonly fromRules: readonly Cell[];
  readonly previousValues: JsonObject;
  readonly citationWarnings: readonly string[];
}

/** Checks the scope, reads the row and the evidence, and grades each value. It changes nothing. */
export async function gather(
  context: WriteContext,
  subject: Subject,
  given: GivenCells,
  request: WriteRequest,
): Promise<Gathered> {
  const { reader, writer, databaseId } = context;
  const { write, catalog, caller, at } = subject;
  const { declaration, table } = write;
  const { operation = 'update', review } = declaration;
  const access = reader.cachedAccess(caller);
  const scope = scopeOf(write, access, catalog);
  refuseMaskShapes(scope.policy, given.values);
  const fromRules = cellsFromRules(scope, given.values);
  const stated = [...given.values, ...fromRules];
  checkRequired(write, stated, true);
  const current = operation === 'create' ? null : await readCurrentRow(writer, scope, given);

  const evidence = { reader, caller, tool: declaration.name, signal: request.signal };
  const key = current?.key ?? [];
  const lookedUp = await lookUpSources(evidence, access, write.fields, { key, values: stated });
  const declared = write.fields.flatMap(({ column }) => cellNamed(lookedUp.values, column.name) ?? []);
  const values = [...new Set([...declared, ...fromRules])];
  checkRequired(write, values, false);
  if (operation !== 'delete') await checkWouldBeRow(writer, scope, key, values);
  const cited = await checkCitations({ ...evidence, budget: subject.budget }, request.evidence ?? [], {
    catalog,
    access,
    fields: write.fields,
    values,
  });

  const citations = [...lookedUp.citations, ...cited.citations];
  const citationWarnings = operation === 'delete' ? [] : cited.warnings;
  const grounds = {
    access,
    databaseId,
    citations,
    citationWarnings,
    fromRules,
    policy: scope.policy,
    utterance: request.utterance,
    at,
  };
  const matched = lookedUp.sources.flatMap(({ match }) => match.map(({ column }) => column.name));
  const attachment: WriteAttachment = {
    ...ATTACHMENT_FORMAT,
    contract: context.contract.name,
    contractDigest: context.contractDigest,
    description: declaration.description,
    proposer: caller.principal,
    principal: caller.principal,
    roles: caller.roles,
    attributes: { ...caller.attributes },
    reason: request.reason?.trim() || null,
    undoes: null,
    operation,
    table: { schema: table.schema, name: table.name },
    key,
    keyColumns: write.keyColumns,
    fields: values.map(({ column }) => column),
    fixed: [...new Set(matched)],
    row: operation === 'delete' ? (current?.cells ?? []) : [],
    rowColumns: operation === 'create' ? scope.rowColumns : [],
    withheld: scope.withheld,
    listed: scope.listed,
    masked: values
      .filter(({ column }) => access.isMasked(table, column.stored))
      .map(({ column }) => column.name),
    mayBeHidden: { before: false, after: declaration.may_leave === true },
    namingHiddenRows: current?.namingHiddenRows ?? [],
    cascade: declaration.cascade,
    cascades: current?.cascades ?? [],
    triggers:
      current?.triggers ??
      (await inTarget(writer, (target) => triggersFor(target, catalog, table, operation))),
    citations,
    sources: lookedUp.sources,
    oncePer: declaration.standing_orders.map((order) => order.once_per).filter(({ length }) => length > 0),
    review: reviewTermsOf(review),
  };
  return {
    attachment,
    fields:
      operation === 'delete'
        ? [deletedField(inferred(DELETED_FIELD, at))]
        : gradeFields(values, write.fields, grounds),
    values,
    fromRules,
    previousValues: operation === 'delete' ? { [DELETED_FIELD]: false } : valuesOf(current?.cells ?? []),
    citationWarnings,
  };
}
