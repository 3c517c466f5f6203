// A stale set is proposed anew for its first proposer, from the rows as they are now. A person is always asked.
import type { EntryView } from '../../gate/requests.js';
import { deriveId } from '../../protocol/canonical.js';
import type { WriteAttachment } from '../attachment.js';
import type { WriteContext } from '../context.js';
import { storedCaller } from '../execute/plan.js';
import { annexFor, correctedSteps, rowsValueOf } from '../rows/accepted.js';
import { valuesOf } from '../values/column-spec.js';
import { readArguments, type StepRequest } from './arguments.js';
import { carrier, type Reviewed, rowsChanged } from './carry.js';
import { prepareFiling } from './file-set.js';
import { gather } from './gather.js';
import { writeFor } from './propose.js';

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
  const gathering = {
    context,
    toolName,
    catalog,
    access,
    faults,
    at,
    carry: carrier(steps, replaces, faults, at),
  };
  const gathered = await gather(gathering, readArguments(write, request ?? {}, { access, faults }));
  const entryId = deriveId({ tenantId: entry.tenantId, replaces });
  const warnings = [...rowsChanged(steps, gathered.steps), ...gathered.warnings];
  const file = prepareFiling(
    gathering,
    write,
    { ...gathered, warnings },
    {
      entryId,
      conversationId,
      reason: attachment.reason,
      replaces,
    },
  );
  await release();
  await file();
  return entryId;
}
