import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseContract } from '../../dist/contract/load.js';
import { loadSemanticModel } from '../../dist/contract/semantic-model.js';
import type { Engine } from '../../dist/engines/engine.js';
import { MetricCompiler, type MetricRequest } from '../../dist/metrics/index.js';
import { callerOf } from '../../dist/policy/caller.js';
import { openReader } from '../../dist/reads/open-reader.js';

/** A compiler of this semantic manifest, for a caller who may read all of `schema`. */
export async function openCompiler(engine: Engine, schema: string, manifest: object, folder: string) {
  const path = join(folder, 'semantic_manifest.json');
  writeFileSync(path, JSON.stringify(manifest));
  const contract = parseContract({
    name: 'bench',
    semantic: { source: { type: 'dbt', path }, allowed_tables: [{ schema, tables: ['*'] }] },
  });
  const { model } = await loadSemanticModel(contract, engine.dialect);
  const reader = await openReader({ contract, engine });
  const caller = callerOf(contract, {});
  const standpoint = { catalog: await reader.catalog(), access: reader.cachedAccess(caller) };
  const compiler = new MetricCompiler({ model, contract });
  const compile = (request: MetricRequest) => compiler.compile(request, standpoint);
  return {
    compile,
    /** What would reach the engine. */
    async sqlOf(request: MetricRequest) {
      const inspection = await reader.inspect({ sql: compile(request).query, caller });
      if (!inspection.query || inspection.engineError) throw new Error(JSON.stringify(inspection));
      return inspection.query.sql;
    },
  };
}
