import { isPlainObject } from '../../common/json.js';
import type { NewRow } from '../row.js';

/** The members under which an attachment or a result keeps what a reviewer is shown of a row. */
const SHOWN = new Set(['value', 'label']);

function* leavesOf(value: unknown): Generator<string> {
  if (typeof value === 'object') for (const member of Object.values(value ?? {})) yield* leavesOf(member);
  else if (value !== undefined) yield String(value);
}

function* shownIn(data: unknown): Generator<string> {
  if (typeof data !== 'object' || data === null) return;
  for (const [name, member] of Object.entries(data))
    yield* SHOWN.has(name) ? leavesOf(member) : shownIn(member);
}

/** What an entry is found by. Never the proposer's reason, with which an agent could pass for any row. */
export function* textsOf({ entry, attachment, result }: NewRow): Generator<string> {
  const { entryId, toolName, affidavit, amendedAffidavit } = entry;
  yield* [entryId, toolName, affidavit.entityType, affidavit.entityId ?? ''];
  for (const { value, previousValue } of [...affidavit.fields, ...(amendedAffidavit?.fields ?? [])])
    yield* leavesOf([value, previousValue]);
  yield* shownIn(attachment);
  if (isPlainObject(result)) yield* leavesOf(result.key);
}
