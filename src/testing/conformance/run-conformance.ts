import { messageOf, SetupError } from '../../common/setup-error.js';
import { VERSION } from '../../common/version.js';
import type { Docket } from '../../docket/docket.js';
import { MemoryDocket } from '../../docket/memory-docket.js';
import type { Awaitable } from '../../gate/ports.js';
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
  for (const file of suite.files) {
    const docket = await (options.docket?.() ?? new MemoryDocket());
    // Fixtures count entries and their tenants are purged, so real entries must not be in reach.
    if ((await docket.list({ allTenants: true }, { limit: 1 }, new Date(0))).length > 0)
      throw new SetupError('The Docket already holds entries. Run the fixtures on an empty, throwaway one.');
    results.push(await runFile(suite, file, docket, options.skip ?? []));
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
    passed: summary.passed,
    failed: summary.failed + summary.errored,
    summary,
    results,
  };
}

async function runFile(
  suite: Suite,
  { path, name }: SuiteFile,
  docket: Docket,
  skip: readonly string[],
): Promise<FixtureResult> {
  let id = name;
  try {
    const document = await readJson(path);
    if (typeof document?.id === 'string') id = document.id;
    if (skip.includes(id)) return { id, passed: false, outcome: 'skipped' };
    const isVector = name.startsWith('canonical/');
    let diff = suite.validate(isVector ? 'canonical-vector' : 'fixture', document);
    if (diff.length === 0) diff = isVector ? runVector(document) : await runFixture(suite, document, docket);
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
