import type { AuditRecord } from '../audit-log.js';
import type { RefusalCount } from './summary.js';
import { type Counting, Tally, textIn } from './tally.js';

/** What was refused, and by which rule. */
export class RefusalTally {
  readonly #causes = new Tally<Counting<Omit<RefusalCount, 'callers'>> & { readonly callers: Set<string> }>();

  add({ tenant, principal, detail }: AuditRecord): void {
    const [kind, code, rule] = [
      textIn(detail.kind) ?? 'blocked',
      textIn(detail.code) ?? 'unknown',
      textIn(detail.rule),
    ];
    const cause = this.#causes.row([code, rule, kind], () => ({
      kind,
      code,
      rule,
      count: 0,
      callers: new Set(),
      message: null,
    }));
    cause.count++;
    cause.callers.add(JSON.stringify([tenant, principal]));
    cause.message = textIn(detail.message) ?? cause.message;
  }

  finish(): RefusalCount[] {
    return this.#causes
      .ranked(({ count }) => count)
      .map((cause) => ({ ...cause, callers: cause.callers.size }));
  }
}
