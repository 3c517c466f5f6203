import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, SetupError } from '../../common/setup-error.js';
import { PROTOCOL_VERSION } from '../../protocol/version.js';
import type { Mismatch } from './mismatch.js';

const FOLDERS = ['gate', 'decide', 'sequence-a', 'sequence-c', 'canonical', 'adapter'];
const RECORD_SCHEMAS = [
  'docket-entry',
  'evidence-card-request',
  'notification',
  'decision-result',
  'tool-result',
] as const;

export type SchemaName = (typeof RECORD_SCHEMAS)[number] | 'fixture' | 'canonical-vector';

export interface SuiteFile {
  readonly path: string;
  /** Such as `gate/01-hollow.json`. */
  readonly name: string;
}

/** A folder of fixtures, with the schemas and the telemetry registry that they go by. */
export interface Suite {
  readonly files: readonly SuiteFile[];
  readonly telemetryKeys: ReadonlySet<string>;
  validate(schema: SchemaName, document: unknown): Mismatch[];
}

export async function readJson(path: string): Promise<ReturnType<JSON['parse']>> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    throw new SetupError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

export async function loadSuite(folder: string): Promise<Suite> {
  const need = (...parts: string[]): string => {
    const path = join(folder, ...parts);
    if (existsSync(path)) return path;
    throw new SetupError(
      `${path} is missing. Name a folder that holds Affiant's fixtures, schemas and telemetry-keys.json.`,
    );
  };
  const files = await fixtureFiles(need('fixtures'));
  const registryPath = need('telemetry-keys.json');
  const { keys }: { keys?: { key: string }[] } = (await readJson(registryPath)) ?? {};
  if (!Array.isArray(keys)) throw new SetupError(`${registryPath} has no list of keys.`);

  const schemas = need('schemas', PROTOCOL_VERSION);
  for (const name of RECORD_SCHEMAS) need('schemas', PROTOCOL_VERSION, `${name}.schema.json`);
  const ajv = (await import('./schema-validator.js')).createValidator();
  const add = async (path: string, name: string): Promise<unknown> =>
    ajv.addSchema(await readJson(path), name);
  for (const name of await jsonFilesIn(schemas)) await add(join(schemas, name), name);
  for (const name of ['fixture.schema.json', 'canonical-vector.schema.json']) await add(need(name), name);

  return {
    files,
    telemetryKeys: new Set(keys.map(({ key }) => key)),
    validate(schema, document) {
      if (ajv.validate(`${schema}.schema.json`, document)) return [];
      return (ajv.errors ?? []).map(({ instancePath, message, params }) => ({
        at: `${schema}.schema.json: ${instancePath || '/'}`,
        expected: message,
        actual: params,
      }));
    },
  };
}

async function jsonFilesIn(folder: string): Promise<string[]> {
  return (await readdir(folder, { recursive: true })).filter((name) => /\.json$/i.test(name)).sort();
}

async function fixtureFiles(root: string): Promise<SuiteFile[]> {
  const files: SuiteFile[] = [];
  for (const folder of FOLDERS.filter((name) => existsSync(join(root, name))))
    for (const name of await jsonFilesIn(join(root, folder)))
      files.push({ path: join(root, folder, name), name: `${folder}/${name}` });
  if (files.length === 0) throw new SetupError(`${root} has no fixture in any of ${FOLDERS.join(', ')}.`);
  return files;
}
