// What would keep a gateway from starting on this database, short of opening its Docket or its writing side.
import { formatFault } from '../common/yaml/fault.js';
import type { Contract } from '../contract/contract.js';
import { placeOf } from '../contract/places.js';
import type { Catalog } from '../sql/catalog.js';
import { bindWrites } from '../writes/declarations/bind-write.js';
import { ledgerFault } from '../writes/target/ledger.js';

export interface StartUpReport {
  readonly ok: boolean;
  /** Each with its file and line, where it has one. */
  readonly faults: readonly string[];
}

export const startUpReport = (faults: readonly string[]): StartUpReport => ({
  ok: faults.length === 0,
  faults,
});

export function checkWrites(contract: Contract, catalog: Catalog): StartUpReport {
  const faults = [...bindWrites(contract, catalog)].flatMap(([name, { faults = [] }], index) =>
    faults.map((fault) =>
      formatFault({ ...placeOf(contract, ['writes', index]), message: `${name}:`, remedy: fault }),
    ),
  );
  const ledger = contract.writes.length > 0 ? ledgerFault(catalog) : null;
  return startUpReport(ledger ? [...faults, ledger] : faults);
}
