import { type CallLog, callLog } from '../audit/call-log.js';
import { recordedReader } from '../audit/recorded-reader.js';
import { SetupError } from '../common/setup-error.js';
import { canonicalContract, digestOfCanonical } from '../contract/digest.js';
import type { WriteEngine } from '../engines/engine.js';
import { databaseName } from '../engines/whereabouts.js';
import { SemanticLayer } from '../tools/semantic/semantic-layer.js';
import { hasOpenEntries } from '../writes/leftover-entries.js';
import type { Reading } from './open-reading.js';
import type { Lasting, Runtime } from './runtime.js';

/**
 * Builds the parts that depend on the contract. Its executor starts last, so if this rejects, nothing has run
 * under it.
 */
export async function putInForce(lasting: Lasting, reading: Reading): Promise<Runtime> {
  const { settings, storage, clock, target, succession, onError } = lasting;
  const { contract, model } = reading;
  const warnings = [...reading.warnings];
  const canonical = await canonicalContract(contract, model);
  const digest = digestOfCanonical(canonical);
  const keep = (): Promise<void> =>
    storage.contracts.keep({ digest, name: contract.name, version: contract.version, canonical });
  const database = databaseName(settings.db, await reading.reader.catalog());
  const log: CallLog =
    settings.auditReads === false ? async () => {} : callLog(storage.audit, digest, database);
  const reader = recordedReader(reading.reader, log);
  const layer = new SemanticLayer(contract, model);
  const parts = { ...lasting, contract, digest, warnings, reader, log, layer };

  let writer: WriteEngine | null = null;
  // A call under a former contract may be filing an entry at this moment.
  if (contract.writes.length > 0 || succession.hasBegun) writer = await target.openWriter();
  else if (await hasOpenEntries(storage.docket, contract.name, clock.now()))
    writer = await target.openWriter().catch((error: unknown) => {
      if (!(error instanceof SetupError)) throw error;
      warnings.push(`Entries of this contract's former writes cannot be settled: ${error.message}`);
      return null;
    });
  if (!writer) {
    await keep();
    return { ...parts, writes: null, writeTools: () => [] };
  }

  const [{ openWrites }, { writeTools }] = await Promise.all([
    import('../writes/open-writes.js'),
    import('../tools/writes/write-tools.js'),
  ]);
  const writes = await openWrites({
    contract,
    contractDigest: digest,
    database,
    reader,
    engine: target.engine,
    writer,
    url: settings.writeDb ?? settings.db,
    storage,
    clock,
    reviewUrl: settings.reviewUrl ?? (() => null),
    onError,
    succession,
    beforeStart: keep,
  });
  return { ...parts, writes, writeTools: (caller) => writeTools(writes, caller) };
}
