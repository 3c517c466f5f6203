import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseContract } from '../../src/contract/load.js';
import { loadSemanticModel } from '../../src/contract/semantic-model.js';
import { Policy } from '../../src/policy/policy.js';
import { loadSemanticSource, type SourceType } from '../../src/semantic/load.js';
import type { LoadedModel } from '../../src/semantic/model.js';
import { writeJoinEnd } from '../../src/semantic/names.js';
import { systemPrompt } from '../../src/tools/prompt/system-prompt.js';
import { SemanticLayer } from '../../src/tools/semantic/semantic-layer.js';
import { semanticTools } from '../../src/tools/semantic/semantic-tools.js';
import { callerNamed } from '../support/caller.js';
import { scratchFolder } from '../support/scratch.js';

/** Adds short ways to look at what was loaded. */
export function inspect({ model, warnings }: LoadedModel) {
  const metric = (name: string) => {
    const found = model.metrics.find((each) => each.name === name);
    if (!found) throw new Error(`No metric ${name}. Warnings: ${warnings.join('\n')}`);
    return found;
  };
  return {
    ...model,
    warnings,
    metric,
    counts: [model.metrics.length, model.tables.length, model.relationships.length],
    sql: (name: string) => metric(name).sql_expression,
    identity: (name: string) =>
      metric(name).decompositions.flatMap(({ operator, operands }) => [operator, ...operands]),
    joins: model.relationships.map(
      ({ from, to, type }) => `${writeJoinEnd(from)} ${type} ${writeJoinEnd(to)}`,
    ),
  };
}

export function folderWith(files: Record<string, string | object>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return folder;
}

export const importFiles = async (type: SourceType, files: Record<string, string | object>) =>
  inspect(await loadSemanticSource({ type, path: folderWith(files) }));

/** The tools and the prompt of one principal, under a contract with an inline model. */
export async function agentFor(
  inline: object,
  semantic: object = {},
  principal: string | null = null,
  rest = {},
) {
  const allowed_tables = [{ schema: 's', tables: ['a', 'b', 'c', 'd', 'e'] }];
  const contract = parseContract({
    name: 'shop',
    semantic: { source: { type: 'yaml', inline }, allowed_tables, ...semantic },
    ...rest,
  });
  const layer = new SemanticLayer(contract, (await loadSemanticModel(contract)).model);
  const access = new Policy({ contract, catalog: null, dialect: 'duckdb' }).accessFor(callerNamed(principal));
  const tools = semanticTools({ layer, access, clock: { now: () => new Date('2026-04-01T23:00:00Z') } });
  const call = (name: string, input: object) => {
    const tool = tools.find((each) => each.name === name);
    if (!tool) throw new Error(`${name} is not offered`);
    return tool.call(input);
  };
  const json = async (name: string, input: object) => JSON.parse((await call(name, input)).text);
  return {
    layer,
    access,
    names: tools.map(({ name }) => name),
    call,
    json,
    prompt: systemPrompt(layer, access),
  };
}
