// A stale set is proposed anew for its first proposer, from the rows as they are now. A person is always asked.
import type { EntryView } from '../../gate/requests.js';
import { deriveId } from '../../protocol/canonical.js';
import type { FiledStep, WriteAttachment } from '../attachment.js';
import type { WriteContext } from '../context.js';
import { storedCaller } from '../execute/plan.js';
import { annexFor, correctedSteps, rowsValueOf } from '../rows/accepted.js';
import type { Row, RowCell, Step } from '../rows/row.js';
import { identityOf, valuesOf } from '../values/column-spec.js';
import { readArguments, type StepRequest } from './arguments.js';
import type { Gathering } from './draft.js';
import { prepareFiling } from './file-set.js';
import { gather } from './gather.js';
import { writeFor } from './propose.js';

interface Reviewed extends Step {
  readonly leftOut: ReadonlySet<number>;
}

function requestOf({ filed, rows, leftOut }: Reviewed): StepRequest {
  if (filed.many?.query) return { from_query: filed.many.query };
  const listed = rows
    .filter(({ number }) => !leftOut.has(number))
    .map(({ number, key, cells }) => {
      const isCorrected = (field: string): boolean =>
        cells.some(({ column, grade }) => column.name === field && grade === 'corrected');
      const cited = filed.citations.filter(
        ({ declared, forRow = number, speaksFor }) =>
          !declared && forRow === number && !speaksFor.some(({ field }) => isCorrected(field)),
      );
      const given = cells.filter(({ grade }) => grade !== 'rule' && grade !== 'source');
      return { key: valuesOf(key), values: valuesOf(given), evidence: cited.map(({ sql }) => sql) };
    });
  return filed.many ? { rows: listed } : (listed[0] ?? {});
}

/** What a person said of a value still stands, and so does a row's being left out. */
function carrier(steps: readonly Reviewed[], entryId: string, at: string): Gathering['carry'] {
  const binding = { kind: 'external-ref', ref: { system: 'docket', recordId: entryId } } as const;
  const note = `Kept from Docket entry ${entryId}`;
  const vouch = ({ grade }: RowCell): Pick<RowCell, 'grade' | 'claim'> => ({
    grade,
    claim:
      grade === 'words'
        ? { source: 'Conversation', confidence: 0.8, note, at }
        : { source: 'External', confidence: 1, note, at, binding },
  });
  const places = new Map(
    steps.map((step): [FiledStep['name'], [Reviewed, Map<string, Row>]] => {
      const rows = step.filed.many?.query
        ? step.rows
        : step.rows.filter(({ number }) => !step.leftOut.has(number));
      const byPlace = rows.map((row, index): [string, Row] => [
        step.filed.many?.query ? identityOf(row.key) : String(index + 1),
        row,
      ]);
      return [step.filed.name, [step, new Map(byPlace)]];
    }),
  );
  return ({ declaration }, given) => {
    const [step, rows] = places.get(declaration.name) ?? [];
    const isQuery = Boolean(step?.filed.many?.query);
    const row =
      isQuery && given.key.length === 0
        ? undefined
        : rows?.get(isQuery ? identityOf(given.key) : String(given.number));
    if (!row) return given;
    if (step?.leftOut.has(row.number)) return null;
    const kept = row.cells.filter(({ grade }) => grade === 'corrected' || grade === 'words');
    const values = given.values.map((cell) => ({
      ...cell,
      value: (kept.find(({ column }) => column.name === cell.column.name) ?? cell).value,
    }));
    return { ...given, values, vouched: new Map(kept.map((cell) => [cell.column.name, vouch(cell)])) };
  };
}

/** `release` is called once the new entry is known to be sound, and before it is filed. Returns its id. */
export async function refile(
  context: WriteContext,
  { entry }: EntryView,
  attachment: WriteAttachment,
  release: () => Promise<unknown>,
): Promise<string> {
  const { entryId: replaces, toolName, conversationId } = entry;
  const caller = storedCaller(context, entry, attachment);
  const { write, catalog, faults } = await writeFor(context, toolName, caller);
  const access = context.reader.cachedAccess(caller);
  const steps = correctedSteps(entry, attachment, await annexFor(context.gate, entry, attachment)).map(
    (step): Reviewed => ({ ...step, leftOut: new Set(rowsValueOf(entry, step.filed)?.leftOut) }),
  );
  const requests = steps.map((step) => [step.filed.name, requestOf(step)] as const);
  const request =
    attachment.steps[0].name === null ? requests[0]?.[1] : { steps: Object.fromEntries(requests) };
  const at = context.clock.now().toISOString();
  const gathering = { context, toolName, catalog, access, faults, at, carry: carrier(steps, replaces, at) };
  const gathered = await gather(gathering, readArguments(write, request ?? {}, { access, faults }));
  const entryId = deriveId({ tenantId: entry.tenantId, replaces });
  const file = prepareFiling(gathering, write, gathered, {
    entryId,
    conversationId,
    reason: attachment.reason,
    replaces,
  });
  await release();
  await file();
  return entryId;
}
