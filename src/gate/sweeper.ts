import { errorType } from '../common/span.js';
import { deliverCard, notify } from './delivery.js';
import { checkScope } from './input/context.js';
import { checkCount, demand } from './input/values.js';
import { pageOf } from './lists.js';
import { expireDue, retire } from './maintenance.js';
import type { Sweeper, SweeperOptions, SweepReport } from './sweeper-types.js';
import { observePending } from './telemetry/pending-gauge.js';
import { beginCall, type Call, type Wiring } from './wiring.js';

type Phase = (call: Call) => Promise<readonly [handled: number, more: boolean]>;

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function createSweeper(wiring: Wiring, options: SweeperOptions): Sweeper {
  const intervalMs = checkCount(options.intervalMs ?? 30_000, 'intervalMs');
  demand(intervalMs <= LONGEST_TIMER_MS, `intervalMs must be at most ${LONGEST_TIMER_MS}.`);
  const maxBatches = checkCount(options.maxBatches ?? 10, 'maxBatches');
  const phases = phasesOf(options);
  let sweeping: Promise<unknown> | null = null;
  let stopTimer: (() => void) | null = null;

  async function sweep(): Promise<SweepReport> {
    const report = { expired: 0, warned: 0, resent: 0, retired: 0 };
    const errors: unknown[] = [];
    for (const [name, phase] of phases) {
      try {
        for (let batches = 0, more = true; more && batches < maxBatches; batches++) {
          const [handled, remains] = await phase(beginCall(wiring));
          report[name] += handled;
          more = remains;
        }
      } catch (error) {
        beginCall(wiring).emit('countersign.sweep.failed', { phase: name, 'error.type': errorType(error) });
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
    return report;
  }

  function tick(): void {
    sweeping ??= sweep()
      .catch((error) => options.onError?.(error))
      .finally(() => {
        sweeping = null;
      });
  }

  const sweeper: Sweeper = {
    sweep,
    start() {
      if (stopTimer) return sweeper;
      const timer = setInterval(tick, intervalMs).unref();
      const stopGauge = observePending(wiring.docket, wiring.clock);
      stopTimer = () => {
        clearInterval(timer);
        stopGauge();
      };
      tick();
      return sweeper;
    },
    async stop() {
      stopTimer?.();
      stopTimer = null;
      await sweeping;
    },
  };
  return sweeper;
}

function phasesOf(options: SweeperOptions): (readonly [keyof SweepReport, Phase])[] {
  const scope = checkScope(options.scope ?? { allTenants: true });
  const limit = checkCount(options.batchSize ?? 100, 'batchSize');
  const warnAheadMs = checkCount(options.warnAheadMs ?? 120_000, 'warnAheadMs', 0);
  const { retentionMs } = options;
  if (retentionMs !== undefined) checkCount(retentionMs, 'retentionMs');
  let cursor: string | null = null;

  const expire: Phase = async (call) => {
    const { expired, more } = await expireDue(call, scope, limit);
    return [expired.length, more];
  };
  const warn: Phase = async (call) => {
    const until = new Date(call.now.getTime() + warnAheadMs);
    const { rows, more } = await call.wiring.docket.takeExpiring(scope, limit, call.now, until);
    for (const { entry } of rows)
      await notify(call, entry, { kind: 'docket-expiring', expiresAt: entry.expiresAt });
    return [rows.length, more];
  };
  const resend: Phase = async (call) => {
    if (!call.wiring.delivery?.card) return [0, false];
    const page = await pageOf(call, [{ ...scope, status: 'pending' }], { limit, cursor });
    for (const view of page.items) await deliverCard(call, view);
    cursor = page.cursor;
    return [page.items.length, page.more];
  };
  const retain: Phase = async (call) => {
    if (retentionMs === undefined) return [0, false];
    const { removed, more } = await retire(
      call,
      new Date(Math.max(0, call.now.getTime() - retentionMs)),
      scope,
      limit,
    );
    return [removed, more];
  };
  return [
    ['expired', expire],
    ['warned', warn],
    ['resent', resend],
    ['retired', retain],
  ];
}
