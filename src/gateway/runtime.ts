import type { CallLog } from '../audit/call-log.js';
import { type Clock, systemClock } from '../common/clock.js';
import { messageOf, SetupError } from '../common/setup-error.js';
import type { Contract } from '../contract/contract.js';
import { viewFoldersOf } from '../contract/view-folders.js';
import type { Reader } from '../reads/reader.js';
import { defaultDocketUrl } from '../stores/default-docket.js';
import { openStorage } from '../stores/open-storage.js';
import type { Storage } from '../stores/storage.js';
import type { SemanticLayer } from '../tools/semantic/semantic-layer.js';
import type { Tool } from '../tools/tool.js';
import type { WriteCaller } from '../writes/context.js';
import type { Writes } from '../writes/open-writes.js';
import { Succession } from '../writes/succession.js';
import type { GatewayOptions } from './gateway-options.js';
import { loadFor, readingOf } from './open-reading.js';
import { putInForce } from './put-in-force.js';
import { Target } from './target.js';

/** The parts of a gateway that outlast a change of its contract. */
export interface Lasting {
  readonly settings: GatewayOptions;
  readonly target: Target;
  readonly storage: Storage;
  readonly clock: Clock;
  readonly succession: Succession;
  onError(error: unknown): void;
  /** Closes the whole gateway, whichever contract is in force by then. */
  close(): Promise<void>;
}

/** A gateway's working parts under one contract. The program's own commands use it; hosts get the narrower `Gateway`. */
export interface Runtime extends Lasting {
  readonly contract: Contract;
  readonly digest: string;
  readonly warnings: readonly string[];
  /** It records each query in `log`. */
  readonly reader: Reader;
  readonly log: CallLog;
  readonly layer: SemanticLayer;
  /** Null where the contract declares none. */
  readonly writes: Writes | null;
  writeTools(caller: WriteCaller): Tool[];
}

const WHOLE_NUMBER_SETTINGS = [
  'maxRows',
  'maxBytes',
  'maxReplyTokens',
  'budgetIdleSeconds',
  'retentionDays',
  'staleAfterDays',
] as const;

export async function openRuntime(settings: GatewayOptions): Promise<Runtime> {
  checkSettings(settings);
  const { clock = systemClock, onError = printError } = settings;
  const closers: (() => Promise<void>)[] = [];
  const close = (): Promise<void> => closeInReverse(closers);
  try {
    const loaded = await loadFor(settings);
    const { contract } = loaded;
    const target = await Target.open(settings, contract.writes.length > 0, viewFoldersOf(contract));
    closers.push(() => target.close());
    const reading = await readingOf(loaded, target, { ...settings, onError });
    const storage = await openStorage(settings.docket ?? defaultDocketUrl(contract.file), { clock, onError });
    closers.push(() => storage.close());
    await storage.tokens.noteContract(contract.name);
    const succession = new Succession();
    closers.push(() => succession.close());
    const lasting = { settings, target, storage, clock, succession, onError, close };
    const runtime = await putInForce(lasting, reading);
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
