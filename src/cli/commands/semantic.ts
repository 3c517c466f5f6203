import type { Command } from 'commander';
import { SOURCE_TYPES, type SourceType } from '../../semantic/load.js';
import { DIALECTS, type Dialect } from '../../sql/dialect.js';
import { flag, jsonFlag } from '../options.js';

interface SemanticFlags {
  readonly type: SourceType;
  readonly dialect?: Dialect;
  readonly json?: boolean;
}

export function addSemanticCommand(program: Command): void {
  program
    .command('semantic')
    .description('show the metrics, tables and joins that a semantic source yields')
    .argument('<path>', 'a file or a folder')
    .addOption(flag('--type <type>', 'the format of the source').choices(SOURCE_TYPES).default('yaml'))
    .addOption(flag('--dialect <dialect>', "chooses among an Ossie metric's expressions").choices(DIALECTS))
    .addOption(jsonFlag())
    .action(async (path: string, { type, dialect, json }: SemanticFlags) => {
      const { loadSemanticSource } = await import('../../semantic/load.js');
      const { reportAsJson, reportAsText } = await import('../../semantic/report.js');
      const loaded = await loadSemanticSource({ type, path, dialect });
      console.log(json ? JSON.stringify(reportAsJson(loaded), null, 2) : reportAsText(loaded));
    });
}
