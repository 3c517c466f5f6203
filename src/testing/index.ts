export type { AdapterCall, AdapterDriver } from './conformance/adapter-driver.js';
export {
  type ConformanceOptions,
  type ConformanceReport,
  runConformance,
} from './conformance/run-conformance.js';
export { type DocketCase, docketSuite } from './docket-suite/docket-suite.js';
export { type EngineCase, engineSuite, engineSuiteTables } from './engine-suite/engine-suite.js';
export { assertNoHollowRecords, type WriteToolTrial } from './hollow-records.js';
