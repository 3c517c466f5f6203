import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import type { ConformanceReport } from '../../testing/conformance/run-conformance.js';
import { BLOCKED_OR_FAILED } from '../exit-status.js';
import { withDocket } from '../open-docket.js';
import { jsonFlag } from '../options.js';

interface Flags {
  readonly docket?: string;
  readonly json?: boolean;
}

export function addConformanceCommand(program: Command): void {
  program
    .command('conformance')
    .description("Run the Affiant protocol's fixtures on the write gate and its adapters")
    .argument('<dir>', 'a folder with fixtures/, schemas/ and telemetry-keys.json')
    // It has no variable: COUNTERSIGN_DOCKET names the real Docket, which fixtures must stay out of.
    .option(
      '--docket <url>',
      'an empty, throwaway store to run them on: sqlite:PATH or postgres://… (default: memory)',
    )
    .addOption(jsonFlag())
    .action(async (folder: string, flags: Flags) => {
      const { runConformance } = await import('../../testing/conformance/run-conformance.js');
      const { installedDrivers } = await import('../../adapters/conformance/installed-drivers.js');
      // Frameworks take seconds to load.
      const adapters = existsSync(join(folder, 'fixtures', 'adapter')) ? await installedDrivers() : [];
      const report = await (flags.docket === undefined
        ? runConformance(folder, { adapters })
        : withDocket(flags, { create: true }, ({ docket }) =>
            runConformance(folder, { adapters, docket: () => docket }),
          ));
      console.log(flags.json ? JSON.stringify(report, null, 2) : describe(report));
      if (report.failed > 0) process.exitCode = BLOCKED_OR_FAILED;
    });
}

function describe({ results, adapters, passed, failed }: ConformanceReport): string {
  const lines = results.flatMap(({ id, outcome, diff = [] }) => [
    `${outcome.padEnd(6)}${id}`,
    ...diff.map(
      ({ at, expected, actual }) =>
        `        ${at}: expected ${JSON.stringify(expected)}, got ${JSON.stringify(actual)}`,
    ),
  ]);
  const ranOn = `The adapter/ fixtures ran on: ${adapters.join(', ')}. An adapter whose framework is not installed is left out.`;
  return [...lines, '', ...(adapters.length > 0 ? [ranOn] : []), `${passed} passed, ${failed} failed`].join(
    '\n',
  );
}
