import { VERSION } from '../../common/package.js';
import { messageOf, SetupError } from '../../common/setup-error.js';
import type { Docket } from '../../docket/docket.js';
import { MemoryDocket } from '../../docket/memory-docket.js';
import type { Awaitable } from '../../gate/ports.js';
import type { AdapterDriver } from './adapter-driver.js';
import type { Fixture } from './fixture.js';
import type { Mismatch } from './mismatch.js';
import { runFixture } from './run-fixture.js';
import { runVector } from './run-vector.js';
import { loadSuite, readJson, type Suite, type SuiteFile } from './suite.js';

export interface ConformanceOptions {
  /**
   * Gives an empty store for each fixture. The runner purges what it files, so the same one will do.
   * A `MemoryDocket` by default.
   */
  readonly docket?: (() => Awaitable<Docket>) | undefined;
  /** An `adapter/` fixture must pass on each of these. With none, those fixtures are left out. */
  readonly adapters?: readonly AdapterDriver[] | undefined;
  /** The ids of fixtures not to run. */
  readonly skip?: readonly string[] | undefined;
}

export interface FixtureResult {
  readonly id: string;
  readonly passed: boolean;
  /** `error` means that it could not be run, which counts as failing. */
  readonly outcome: 'pass' | 'fail' | 'error' | 'skipped';
  readonly diff?: readonly Mismatch[];
}

export interface ConformanceReport {
  readonly implementation: { readonly name: string; readonly version: string };
  readonly protocolTag: string;
  readonly producedAt: string;
  /** The adapters that the `adapter/` fixtures were run on. */
  readonly adapters: readonly string[];
  readonly passed: number;
  /** Those that failed, and those that could not be run. */
  readonly failed: number;
  readonly summary: Readonly<Record<'total' | 'passed' | 'failed' | 'errored' | 'skipped', number>>;
  readonly results: readonly FixtureResult[];
}

/** Runs the Affiant fixtures and vectors under `folder/fixtures` on the gate that this package ships. */
export async function runConformance(
  folder: string,
  options: ConformanceOptions = {},
): Promise<ConformanceReport> {
  const suite = await loadSuite(folder);
  const results: FixtureResult[] = [];
  const { adapters = [] } = options;
  const files = suite.files.filter((file) => adapters.length > 0 || !needsAdapter(file));
  if (files.length === 0)
    throw new SetupError(`${folder} has only adapter/ fixtures. Pass \`adapters\` to run them.`);
  for (const file of files) {
    const docket = await (options.docket?.() ?? new MemoryDocket());
    // Fixtures count entries and their tenants are purged, so real entries must not be in reach.
    if ((await docket.list({ allTenants: true }, { limit: 1 }, new Date(0))).length > 0)
      throw new SetupError('The Docket already holds entries. Run the fixtures on an empty, throwaway one.');
    results.push(await runFile(suite, file, docket, options));
  }
  const count = (outcome: FixtureResult['outcome']): number =>
    results.filter((result) => result.outcome === outcome).length;
  const summary = {
    total: results.length,
    passed: count('pass'),
    failed: count('fail'),
    errored: count('error'),
    skipped: count('skipped'),
  };
  return {
    implementation: { name: 'countersign', version: VERSION },
    protocolTag: 'v0.2.0',
    producedAt: new Date().toISOString(),
    adapters: files.some(needsAdapter) ? adapters.map(({ name }) => name) : [],
    passed: summary.passed,
    failed: summary.failed + summary.errored,
    summary,
    results,
  };
}

const needsAdapter = ({ name }: SuiteFile): boolean => name.startsWith('adapter/');

async function runOnEach(
  adapters: readonly AdapterDriver[],
  suite: Suite,
  fixture: Fixture,
  docket: Docket,
): Promise<Mismatch[]> {
  const diff: Mismatch[] = [];
  for (const adapter of adapters)
    for (const mismatch of await runFixture(suite, fixture, docket, adapter))
      diff.push({ ...mismatch, at: `${adapter.name}: ${mismatch.at}` });
  return diff;
}

async function runFile(
  suite: Suite,
  file: SuiteFile,
  docket: Docket,
  { skip = [], adapters = [] }: ConformanceOptions,
): Promise<FixtureResult> {
  const { path, name } = file;
  let id = name;
  try {
    const document = await readJson(path);
    if (typeof document?.id === 'string') id = document.id;
    if (skip.includes(id)) return { id, passed: false, outcome: 'skipped' };
    const isVector = name.startsWith('canonical/');
    let diff = suite.validate(isVector ? 'canonical-vector' : 'fixture', document);
    if (diff.length === 0) {
      if (isVector) diff = runVector(document);
      else if (needsAdapter(file)) diff = await runOnEach(adapters, suite, document, docket);
      else diff = await runFixture(suite, document, docket);
    }
    return diff.length === 0
      ? { id, passed: true, outcome: 'pass' }
      : { id, passed: false, outcome: 'fail', diff };
  } catch (error) {
    return {
      id,
      passed: false,
      outcome: 'error',
      diff: [{ at: name, expected: 'to run', actual: messageOf(error) }],
    };
  }
}
