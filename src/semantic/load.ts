import { SetupError } from '../common/setup-error.js';
import type { YamlFile } from '../common/yaml/index.js';
import type { Dialect } from '../sql/dialect.js';
import type { LoadedModel } from './model.js';
import { isTypeset } from './sql/tokens.js';

export const SOURCE_TYPES = ['yaml', 'dbt', 'cube', 'ossie'] as const;

export type SourceType = (typeof SOURCE_TYPES)[number];

export interface SemanticSource {
  readonly type: SourceType;
  /** A file or a folder. */
  readonly path?: string | null | undefined;
  /** Always in the yaml format. It wins over `path`. */
  readonly inline?: YamlFile | null | undefined;
  /** When given, any other extra or unknown key in a yaml source fails the load. */
  readonly expected_extras?: readonly string[] | null | undefined;
  /** Chooses among an Ossie metric's expressions. */
  readonly dialect?: Dialect | null | undefined;
}

/** Rejects with a `SetupError` if nothing of the source can be read. One bad file in a folder is a warning. */
export async function loadSemanticSource(source: SemanticSource): Promise<LoadedModel> {
  const { model, warnings } = await importSource(source);
  const typeset = model.metrics
    .filter(({ sql_expression, filters }) => [sql_expression, ...filters].some(isTypeset))
    .map(
      ({ name }) =>
        `The SQL of "${name}" has curly quotes or long dashes, which no database reads. Retype them.`,
    );
  return { model, warnings: [...warnings, ...typeset] };
}

async function importSource(source: SemanticSource): Promise<LoadedModel> {
  const { type, path, inline, expected_extras = null, dialect = null } = source;
  if (inline) return (await import('./yaml/import-yaml.js')).importInline(inline, expected_extras);
  if (!path) throw new SetupError('The semantic source has neither "path" nor "inline". Give one.');
  switch (type) {
    case 'yaml':
      return (await import('./yaml/import-yaml.js')).importYaml(path, expected_extras);
    case 'dbt':
      return (await import('./dbt/import-dbt.js')).importDbt(path);
    case 'cube':
      return (await import('./cube/import-cube.js')).importCube(path);
    case 'ossie':
      return (await import('./ossie/import-ossie.js')).importOssie(path, dialect);
  }
}
