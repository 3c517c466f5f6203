import { ModelError } from '../typed/model-error.js';
import { isGrain, type Span } from '../typed/time.js';

/** `7 days`, `1 month`, or a count of a custom grain. Throws `ModelError`. */
export function spanIn(text: string): Span {
  const [, count, unit] = /^(-?\d{1,9})\s+(\w+)$/.exec(text.trim().toLowerCase()) ?? [];
  if (!count || !unit) throw new ModelError(`"${text}" is not a number of one unit of time`);
  const singular = unit.replace(/s$/, '');
  return { count: Number(count), grain: isGrain(singular) ? singular : unit };
}
