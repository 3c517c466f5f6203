import { FIELD_KINDS, type Operation } from '../../protocol/affidavit.js';
import type { Proposal } from '../requests.js';
import { checkJson } from './json.js';
import { LIMITS, limitExceeded } from './limits.js';
import { checkCount, checkInstant, checkName, checkOneOf, checkText, demand, isEntryId } from './values.js';

/** Returns exactly the four keys, since the entry's id is a hash of them. */
export function checkOperation(operation: Operation): Operation {
  checkOneOf(operation?.kind, ['create', 'update'], "An operation's kind");
  const { kind, entityId } = operation;
  const entityType = checkName(operation.entityType, 'entityType');
  demand(Array.isArray(operation.fields), "An operation's fields must be a list of names.");
  if (operation.fields.length > LIMITS.fields) throw limitExceeded('The number of fields', 'fields');
  const fields = operation.fields.map((name) => checkName(name, "A field's name"));
  checkDistinct(fields, 'proposed');
  if (kind === 'create') {
    demand((entityId ?? null) === null, 'The entityId of a create must be null.');
    return { kind, entityType, entityId: null, fields };
  }
  demand(
    checkText(entityId, 'The entityId of an update') !== '',
    'The entityId of an update must not be empty.',
  );
  return { kind, entityType, entityId, fields };
}

export function checkDistinct(names: readonly string[], role: string): void {
  const seen = new Set<string>();
  for (const name of names) {
    demand(!seen.has(name), `The field "${name}" is ${role} twice.`);
    seen.add(name);
  }
}

/** Checks all but the operation and the fields. */
export function checkProposal(proposal: Proposal): void {
  const { entryId, compositeRef, conversationTurn, createdAt, maxPending, labels } = proposal;
  checkName(proposal.toolName, 'toolName');
  checkJson(proposal.args ?? null, 'args', 'valueLength');
  checkJson(proposal.attachment ?? null, 'The attachment', 'recordLength');
  checkText(proposal.operationLabel ?? '', 'operationLabel');
  demand(entryId === undefined || isEntryId(entryId), 'entryId must be a lower-case UUID. See deriveId.');
  demand(Number.isInteger(conversationTurn ?? 0), 'conversationTurn must be an integer.');
  if (compositeRef !== undefined) checkName(compositeRef, 'compositeRef');
  if (createdAt !== undefined) checkInstant(createdAt, 'createdAt');
  if (maxPending !== undefined) checkCount(maxPending, 'maxPending', 0);
  const { tables = [], ...names } = labels ?? {};
  demand(Array.isArray(tables), 'labels.tables must be a list of names.');
  for (const table of tables) checkText(table, 'Each of labels.tables');
  for (const [label, value] of Object.entries(names))
    if ((value ?? null) !== null) checkName(value, `labels.${label}`);
  for (const warning of proposal.warnings ?? []) checkText(warning, 'A warning');
  for (const { name, kind } of proposal.schema?.fields ?? [])
    checkOneOf(kind, FIELD_KINDS, `The kind of "${name}"`);
}

export function checkOnceKeys(keys: readonly string[]): string[] {
  return [...new Set(keys.map((key) => checkName(key, 'A once-key')))];
}
