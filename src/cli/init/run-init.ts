import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../../common/package.js';
import { messageOf, SetupError } from '../../common/setup-error.js';
import { importOutline } from '../../contract/starter/import-outline.js';
import { matchCatalog } from '../../contract/starter/match-catalog.js';
import { type Outline, outlineOfCatalog } from '../../contract/starter/outline.js';
import { starterContract } from '../../contract/starter/starter-contract.js';
import { parseDatabaseUrl } from '../../engines/database-url.js';
import { openTarget } from '../../gateway/open-target.js';
import type { Catalog } from '../../sql/catalog.js';
import { warn } from '../warn.js';
import { clientEntry, launchFor } from './client-entry.js';
import { nextSteps } from './next-steps.js';

export interface InitFlags {
  readonly db?: string;
  readonly setup?: string;
  readonly from?: string;
  readonly out: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

export async function runInit(flags: InitFlags): Promise<void> {
  const folder = resolve(flags.out);
  const file = join(folder, 'contract.yml');
  const imported = flags.from === undefined ? null : await importOutline(flags.from);
  const catalog = flags.db === undefined ? null : await readCatalog(flags.db, flags.setup);
  const outline = outlineOf(imported, catalog);
  const source = outline.source && { ...outline.source, path: portablePath(folder, outline.source.path) };
  const starter = starterContract(
    { ...outline, source },
    contractName(flags, catalog, folder),
    schemaLocation(folder),
  );
  await writeContract(file, starter.text, flags.force ?? false);

  const launch = launchFor({ ...flags, contract: file });
  if (flags.json) {
    console.log(JSON.stringify({ contract: file, ...clientEntry(launch), warnings: outline.warnings }));
    return;
  }
  for (const warning of outline.warnings) warn(warning);
  console.log(nextSteps({ file, outline, starter, dialect: catalog?.dialect ?? null }, launch));
}

async function readCatalog(db: string, setup: string | undefined): Promise<Catalog> {
  const database = await openTarget({ db, setup }, false);
  try {
    return await database.engine.catalog();
  } finally {
    await database.close();
  }
}

function outlineOf(imported: Outline | null, catalog: Catalog | null): Outline {
  const outline = catalog
    ? imported
      ? matchCatalog(imported, catalog)
      : outlineOfCatalog(catalog)
    : imported;
  if (!outline)
    throw new SetupError('init needs a database. Give --db, such as --db sqlite:shop.db, or --from a file.');
  if (outline.tables.length > 0) return outline;
  throw new SetupError(
    catalog
      ? "The database shows no tables. Check its name and the role's grants, or fill an in-memory one with --setup."
      : 'The file names no tables with their schemas. Add --db to take them from the database.',
  );
}

function contractName({ db, setup }: InitFlags, catalog: Catalog | null, folder: string): string {
  const location = db === undefined ? null : parseDatabaseUrl(db);
  const path = location && 'path' in location ? (location.path ?? setup) : null;
  const name = path ? parse(path).name : (catalog?.database ?? catalog?.searchPath[0] ?? basename(folder));
  return name.trim() || 'contract';
}

const portablePath = (from: string, to: string): string => relative(from, to).replaceAll(sep, '/') || '.';

/** Relative where the package is installed in this project, so that the line holds in every checkout. */
function schemaLocation(folder: string): string {
  const schema = packagePath('schema', 'contract.schema.json');
  const near = portablePath(folder, schema);
  return /^(?:\.\.\/)*node_modules\/\S+$/.test(near) ? near : pathToFileURL(schema).href;
}

async function writeContract(file: string, text: string, force: boolean): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text, { flag: force ? 'w' : 'wx' });
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    throw new SetupError(
      code === 'EEXIST' && syscall === 'open'
        ? `${file} already exists. Give --force to replace it, or --out another folder.`
        : `Cannot write ${file} (${messageOf(error)}). Give --out a folder that you can write to.`,
    );
  }
}
