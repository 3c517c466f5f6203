import { UnfitValue } from '../../codecs/codec.js';
import { ExactNumber } from '../../common/yaml/exact-number.js';
import type { Condition, StandingOrder } from '../../contract/declared-write.js';
import type { Policy } from '../../gate/ports.js';
import { deriveId } from '../../protocol/canonical.js';
import type { WriteAttachment } from '../attachment.js';
import { askPeople, requirementOf } from '../filing.js';
import { type OrderScope, onceKey } from '../once-keys.js';
import { type Cell, cellNamed } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';
import { sameValue, tryNormalise } from '../values/normalise.js';
import { showBriefly } from '../values/show-value.js';

export interface Candidate extends OrderScope {
  readonly attachment: WriteAttachment;
  readonly values: readonly Cell[];
  /** Those of `values` that the gateway took from the row rules. */
  readonly fromRules: readonly Cell[];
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

/** Why the order may not approve this write, or null if it may. */
export function whyNotCovered(
  order: StandingOrder,
  { attachment, values, fromRules }: Pick<Candidate, 'attachment' | 'values' | 'fromRules'>,
): string | null {
  if (attachment.operation === 'delete') return 'a delete always needs a person';
  const cells = [...attachment.key, ...values];
  for (const name of [...Object.keys(order.when), ...order.once_per])
    if (!cellNamed(cells, name)) return `it depends on ${name}, which is not proposed`;
  for (const cell of cells) {
    const { name } = cell.column;
    const condition = order.when[name];
    if (condition?.in === null && !attachment.sources.some(({ field }) => field === name))
      return `it gives ${name} a range, and a range counts only for a field that has a source`;
    const isVouchedFor =
      Boolean(condition?.in) ||
      fromRules.includes(cell) ||
      attachment.sources.some(({ field, match }) => field === name || cellNamed(match, name));
    if (!isVouchedFor) return `the agent chose ${name}, which has no source and is not held to a list`;
    const broken = condition && breach(condition, cell);
    if (broken) return broken;
  }
  return null;
}

function fire(order: StandingOrder, candidate: Candidate): Policy {
  const { id, version, once_per: oncePer, max_per_day: max } = order;
  const { attachment, values, queue, toolName, now } = candidate;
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
        once: oncePer.length > 0 ? [onceKey(candidate, oncePer, attachment, values)] : [],
        counters: max === null ? [] : [{ key: deriveId({ queue, toolName, order: id, day }), max }],
        reasons: {
          once: `${didNotFire} a write for the same ${oncePer.join(' and ')} was already approved.`,
          counters: `${didNotFire} it has reached its limit of ${max} for ${day} (UTC).`,
        },
      },
    }),
  };
}

/** The first order that covers the write; or else people, who are told why no order did. */
export function choosePolicy(orders: readonly StandingOrder[], candidate: Candidate): Policy {
  const obstacles: string[] = [];
  for (const order of orders) {
    const why = whyNotCovered(order, candidate);
    if (why === null) return fire(order, candidate);
    obstacles.push(`Standing Order ${order.id} did not apply: ${why}.`);
  }
  return askPeople(candidate.attachment, obstacles.join(' '));
}
