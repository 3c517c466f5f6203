import type { Docket } from '../../docket/docket.js';
import { claimCases } from './claims.js';
import { listCases } from './lists.js';
import { upkeepCases } from './upkeep.js';
import { Workbench } from './workbench.js';
import { writeCases } from './writes.js';

export interface DocketCase {
  readonly name: string;
  /** Needs an empty, throwaway store. Rejects if the store breaks its contract. */
  run(docket: Docket): Promise<void>;
}

/** The contract of a `Docket`, as cases for any test framework. */
export const docketSuite: readonly DocketCase[] = [writeCases, claimCases, listCases, upkeepCases]
  .flatMap((cases) => Object.entries(cases))
  .map(([name, check]) => ({ name, run: (docket) => check(new Workbench(docket)) }));
