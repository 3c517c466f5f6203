import { SetupError } from '../common/setup-error.js';
import { loadContract } from '../contract/load.js';
import { loadSemanticModel } from '../contract/semantic-model.js';
import { contractWarnings } from '../contract/warnings.js';
import { DEFAULT_READ_LIMITS } from '../reads/read-limits.js';
import { DIALECTS, type Dialect } from '../sql/dialect.js';
import { DEFAULT_CONCURRENCY } from '../verify/target.js';
import {
  createStaticVerifier,
  createVerifier,
  type StaticVerifier,
  type Verifier,
} from '../verify/verifier.js';
import { openReading, type ReadingOptions } from './open-reading.js';

export interface VerifierOptions
  extends Pick<
    ReadingOptions,
    'contract' | 'db' | 'engine' | 'setup' | 'lenient' | 'maskKey' | 'maxMemoryMb'
  > {
  /** Stops a query after this long. By default the contract's `max_query_time_seconds`, or else 30. */
  readonly timeoutSeconds?: number | undefined;
  /** How many queries run at once. 4 by default. */
  readonly concurrency?: number | undefined;
}

export interface StaticVerifierOptions extends Pick<ReadingOptions, 'contract' | 'lenient'> {
  readonly dialect: Dialect;
}

/**
 * Loads the contract and connects, read-only. It needs no Docket. It rejects with a `SetupError`.
 *
 * @example
 * const verifier = await openVerifier({ contract: 'contract.yml', db: 'sqlite:shop.db' });
 * const validation = await verifier.validateExamples(await loadExamples('examples.yml'));
 * const answers = await verifier.checkExampleAnswers(validation);
 * await verifier.close();
 */
export async function openVerifier(options: VerifierOptions): Promise<Verifier> {
  const {
    contract,
    db,
    engine,
    setup,
    lenient,
    maskKey,
    maxMemoryMb,
    timeoutSeconds,
    concurrency = DEFAULT_CONCURRENCY,
  } = options;
  if (!contract || (typeof db !== 'string' && !engine))
    throw new SetupError(
      'A verifier needs `contract`, the path of a contract file, and `db`, a database URL.',
    );
  if (!Number.isSafeInteger(concurrency) || concurrency < 1)
    throw new SetupError('concurrency must be a whole number, 1 or more.');
  if (timeoutSeconds !== undefined && !(timeoutSeconds > 0))
    throw new SetupError('timeoutSeconds must be a number above 0.');
  const reading = await openReading({ contract, db, engine, setup, lenient, maskKey, maxMemoryMb });
  const { database } = reading;
  const seconds = timeoutSeconds ?? reading.contract.resources?.max_query_time_seconds;
  const timeoutMs = seconds ? Math.ceil(seconds * 1000) : DEFAULT_READ_LIMITS.timeoutMs;
  return createVerifier({ ...reading, engine: database.engine, timeoutMs, concurrency }, () =>
    database.close(),
  );
}

/** A verifier with no database, such as for a warehouse that Countersign has no driver for. */
export async function openStaticVerifier(options: StaticVerifierOptions): Promise<StaticVerifier> {
  const { dialect, lenient = false } = options;
  if (!DIALECTS.includes(dialect)) throw new SetupError(`dialect must be one of ${DIALECTS.join(', ')}.`);
  const contract =
    typeof options.contract === 'string' ? await loadContract(options.contract) : options.contract;
  const { model, warnings } = await loadSemanticModel(contract, dialect);
  const subject = { contract, model, warnings: [...warnings, ...contractWarnings(contract, model)] };
  return createStaticVerifier(subject, dialect, lenient);
}
