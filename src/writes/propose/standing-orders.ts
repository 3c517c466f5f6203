import { UnfitValue } from '../../codecs/codec.js';
import { ExactNumber } from '../../common/yaml/exact-number.js';
import { type Condition, inStep, type StandingOrder } from '../../contract/declared-write.js';
import type { Policy } from '../../gate/ports.js';
import { deriveId } from '../../protocol/canonical.js';
import { type FiledStep, isSet, ruleOf, type WriteAttachment } from '../attachment.js';
import { askPeople, requirementOf } from '../filing.js';
import { keysFor, type OrderScope, stepsCounted } from '../once-keys.js';
import { placeOf, type Row, type Step } from '../rows/row.js';
import { addendOf, addendSpec } from '../values/amounts.js';
import { type Cell, cellNamed } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';
import { sameValue, tryNormalise } from '../values/normalise.js';
import { showBriefly } from '../values/show-value.js';

export interface Candidate extends OrderScope {
  readonly attachment: WriteAttachment;
  readonly steps: readonly Step[];
  readonly now: Date;
}

function breach({ in: listed, min, max }: Condition, { column, value }: Cell): string | null {
  const is = `${column.name} is ${showBriefly(value)}`;
  if (listed) {
    const isListed = listed.some((each) => {
      const normal = tryNormalise(String(each), column);
      return !(normal instanceof UnfitValue) && sameValue(normal, value);
    });
    return isListed ? null : `${is}, which it does not list`;
  }
  const number = ExactNumber.parse(String(withoutCurrency(value, column)));
  if (!number) return `${is}, which is not a number`;
  if (min && number.compare(min) < 0) return `${is}, below its minimum of ${min}`;
  return max && number.compare(max) > 0 ? `${is}, above its maximum of ${max}` : null;
}

function whyNotRow(
  { when, once_per: oncePer }: StandingOrder,
  filed: FiledStep,
  { key, cells, sources }: Row,
): string | null {
  const all = [...key, ...cells];
  for (const { name } of filed.fields) {
    const named = inStep(filed.name, name);
    if ((when[named] || oncePer.includes(named)) && !cellNamed(all, name))
      return `it depends on ${name}, which is not proposed`;
  }
  for (const cell of all) {
    const { name } = cell.column;
    const condition = when[inStep(filed.name, name)];
    if ('grade' in cell && cell.grade !== 'source' && sources.some(({ field }) => field === name))
      return `${name} was looked up in a row that belongs to another row than the one that is changed`;
    if (condition?.in === null && !sources.some(({ field }) => field === name))
      return `it gives ${name} a range, and a range counts only for a field that has a source`;
    const isVouchedFor =
      Boolean(condition?.in) ||
      ('grade' in cell && cell.grade === 'rule') ||
      sources.some(({ field, match }) => field === name || cellNamed(match, name));
    if (!isVouchedFor) return `the agent chose ${name}, which has no source and is not held to a list`;
    const judged = ruleOf(filed, name).relative
      ? { column: addendSpec(cell.column), value: addendOf(cell.value) }
      : cell;
    const broken = condition && breach(condition, judged);
    if (broken) return broken;
  }
  return null;
}

/** Why the order may not approve this write, or null if it covers every row. */
export function whyNotCovered(order: StandingOrder, steps: readonly Step[]): string | null {
  if (steps.some(({ filed }) => filed.operation === 'delete')) return 'a delete always needs a person';
  const proposed = steps.flatMap(({ filed: { name, operation, keyColumns, fields } }) =>
    [...(operation === 'update' ? keyColumns : []), ...fields].map((column) => inStep(name, column.name)),
  );
  const absent = [...Object.keys(order.when), ...order.once_per].find((name) => !proposed.includes(name));
  if (absent !== undefined) return `it depends on ${absent}, which is not proposed`;
  if (stepsCounted(order.once_per, steps).length > 1) return 'its once_per spans two steps of many rows';
  for (const { filed, rows } of steps)
    for (const row of rows) {
      const why = whyNotRow(order, filed, row);
      if (why !== null)
        return isSet({ steps: [filed] }) ? `${why} (${placeOf(filed.name, [row.number])})` : why;
    }
  return null;
}

function fire(order: StandingOrder, candidate: Candidate, once: readonly string[]): Policy {
  const { id, version, once_per: oncePer, max_per_day: max } = order;
  const { attachment, steps, queue, toolName, now } = candidate;
  const by = steps.reduce((sum, { rows }) => sum + rows.length, 0);
  const day = now.toISOString().slice(0, 10);
  const didNotFire = `Standing Order ${id} did not apply:`;
  return {
    id,
    version,
    declaredInputs: ['External', 'Computed'],
    evaluate: () => ({
      requirement: 'StandingOrder',
      otherwise: requirementOf(attachment),
      ...(attachment.review.expiresInMs !== null && { ttlMs: attachment.review.expiresInMs }),
      claims: {
        once,
        counters: max === null ? [] : [{ key: deriveId({ queue, toolName, order: id, day }), max, by }],
        reasons: {
          once: `${didNotFire} a write for the same ${oncePer.join(' and ')} was already approved.`,
          counters: `${didNotFire} ${by > 1 ? `these ${by} rows would pass` : 'it has reached'} its limit of ${max} for ${day} (UTC).`,
        },
      },
    }),
  };
}

/** The first order that covers the write; or else people, who are told why no order did. */
export function choosePolicy(orders: readonly StandingOrder[], candidate: Candidate): Policy {
  const obstacles: string[] = [];
  for (const order of orders) {
    const once = order.once_per.length > 0 ? keysFor(candidate, order.once_per, candidate.steps) : [];
    const repeats =
      new Set(once).size < once.length ? `two rows have the same ${order.once_per.join(' and ')}` : null;
    const why = whyNotCovered(order, candidate.steps) ?? repeats;
    if (why === null) return fire(order, candidate, once);
    obstacles.push(`Standing Order ${order.id} did not apply: ${why}.`);
  }
  return askPeople(candidate.attachment, obstacles.join(' '));
}
