import { type CallLog, callLog } from '../audit/call-log.js';
import { recordedReader } from '../audit/recorded-reader.js';
import { type Clock, systemClock } from '../common/clock.js';
import { messageOf, SetupError } from '../common/setup-error.js';
import type { Contract } from '../contract/contract.js';
import { digestContract } from '../contract/digest.js';
import type { BudgetStore } from '../reads/budget-store.js';
import type { Reader } from '../reads/reader.js';
import { defaultDocketUrl } from '../stores/default-docket.js';
import { openStorage } from '../stores/open-storage.js';
import type { Storage } from '../stores/storage.js';
import { SemanticLayer } from '../tools/semantic/semantic-layer.js';
import type { Tool } from '../tools/tool.js';
import type { WriteCaller } from '../writes/context.js';
import { hasOpenEntries } from '../writes/leftover-entries.js';
import type { Writes } from '../writes/open-writes.js';
import type { GatewayOptions } from './gateway-options.js';
import { openReading, reopenForWrites } from './open-reading.js';

/** A gateway's working parts. The program's own commands use it; hosts get the narrower `Gateway`. */
export interface Runtime {
  readonly settings: GatewayOptions;
  readonly contract: Contract;
  readonly digest: string;
  readonly warnings: readonly string[];
  /** It records each query in `log`. */
  readonly reader: Reader;
  readonly log: CallLog;
  readonly layer: SemanticLayer;
  readonly storage: Storage;
  readonly budgets: BudgetStore;
  readonly clock: Clock;
  /** Null where the contract declares none. */
  readonly writes: Writes | null;
  onError(error: unknown): void;
  writeTools(caller: WriteCaller): Tool[];
  close(): Promise<void>;
}

const WHOLE_NUMBER_SETTINGS = [
  'maxRows',
  'maxBytes',
  'maxReplyTokens',
  'budgetIdleSeconds',
  'retentionDays',
  'staleAfterDays',
] as const;

/** Budgets are kept in the Docket unless `budgets` is given. */
export async function openRuntime(settings: GatewayOptions, budgets?: BudgetStore): Promise<Runtime> {
  checkSettings(settings);
  const { clock = systemClock, onError = printError, reviewUrl = () => null } = settings;
  const closers: (() => Promise<void>)[] = [];
  const close = (): Promise<void> => closeInReverse(closers);
  try {
    const readingOptions = { ...settings, onError };
    let reading = await openReading(readingOptions, ({ writes }) => writes.length > 0);
    closers.push(() => reading.database.close());
    const { contract, model } = reading;
    const storage = await openStorage(settings.docket ?? defaultDocketUrl(contract.file), { clock });
    closers.push(() => storage.close());
    await storage.tokens.noteContract(contract.name);
    if (
      !reading.database.writer &&
      !settings.engine &&
      (await hasOpenEntries(storage.docket, contract.name, clock.now()))
    )
      reading = await reopenForWrites(reading, readingOptions);
    const { database, warnings } = reading;
    const digest = await digestContract(contract, model);
    const log: CallLog = settings.auditReads === false ? async () => {} : callLog(storage.audit, digest);
    const reader = recordedReader(reading.reader, log);

    let writes: Writes | null = null;
    let writeTools: Runtime['writeTools'] = () => [];
    if (database.writer) {
      const [{ openWrites }, tools] = await Promise.all([
        import('../writes/open-writes.js'),
        import('../tools/writes/write-tools.js'),
      ]);
      const { writer } = database;
      const opened = await openWrites({
        contract,
        contractDigest: digest,
        reader,
        engine: database.engine,
        writer,
        url: settings.writeDb ?? settings.db,
        storage,
        clock,
        reviewUrl,
        onError,
      });
      closers.push(() => opened.close());
      writes = opened;
      writeTools = (caller) => tools.writeTools(opened, caller);
    }

    const layer = new SemanticLayer(contract, model);
    const runtime = {
      settings,
      contract,
      digest,
      warnings,
      reader,
      log,
      layer,
      storage,
      budgets: budgets ?? storage.budgets,
      clock,
      onError,
      writes,
      writeTools,
      close,
    };
    // No call needs the sweeper, so start-up does not wait for it to load.
    const housekeeping = import('../stores/housekeeping.js').then(({ startHousekeeping }) =>
      startHousekeeping({ storage, clock, retentionDays: settings.retentionDays, onError }),
    );
    housekeeping.catch(onError);
    closers.push(async () => (await housekeeping)());
    return runtime;
  } catch (error) {
    await close().catch(onError);
    throw error;
  }
}

function checkSettings(settings: GatewayOptions): void {
  if (!settings.contract || (typeof settings.db !== 'string' && !settings.engine))
    throw new SetupError(
      'A gateway needs `contract`, the path of a contract file, and `db`, a database URL.',
    );
  for (const name of WHOLE_NUMBER_SETTINGS) {
    const value = settings[name];
    if (value !== undefined && !(Number.isSafeInteger(value) && value > 0))
      throw new SetupError(`${name} must be a whole number, 1 or more.`);
  }
}

function printError(error: unknown): void {
  console.error(`countersign: ${messageOf(error)}`);
}

/** One that fails does not keep the others open. */
async function closeInReverse(closers: (() => Promise<void>)[]): Promise<void> {
  const close = closers.pop();
  if (!close) return;
  try {
    await close();
  } finally {
    await closeInReverse(closers);
  }
}
