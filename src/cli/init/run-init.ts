import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../../common/package.js';
import { messageOf, SetupError } from '../../common/setup-error.js';
import { type Closed, closedOf } from '../../contract/starter/closed.js';
import { importOutline } from '../../contract/starter/import-outline.js';
import { matchCatalog } from '../../contract/starter/match-catalog.js';
import { type Outline, outlineOfCatalog, outlineOfTable } from '../../contract/starter/outline.js';
import { starterContract } from '../../contract/starter/starter-contract.js';
import { parseDatabaseUrl } from '../../engines/database-url.js';
import { readCatalog } from '../../gateway/open-target.js';
import { viewReader } from '../../policy/compile/view-reads.js';
import { createSchema } from '../../sql/bind/schema.js';
import { type Catalog, fullName } from '../../sql/catalog.js';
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
  const catalog = flags.db === undefined ? null : await readCatalog({ db: flags.db, setup: flags.setup });
  const outline = outlineOf(imported, catalog);
  const source = outline.source && { ...outline.source, path: portablePath(folder, outline.source.path) };
  const readsOf = catalog ? viewReader(createSchema(catalog.dialect, catalog, []), []) : () => null;
  const closed = closedOf(outline.tables, catalog?.tables.map(outlineOfTable) ?? [], readsOf);
  const starter = starterContract(
    { ...outline, source },
    closed,
    contractName(flags, catalog, folder),
    schemaLocation(folder),
  );
  await writeContract(file, starter.text, flags.force ?? false);

  const launch = launchFor({ ...flags, contract: file });
  if (flags.json) {
    console.log(
      JSON.stringify({
        contract: file,
        ...clientEntry(launch),
        warnings: outline.warnings,
        closed: closedJson(closed),
      }),
    );
    return;
  }
  for (const warning of outline.warnings) warn(warning);
  console.log(nextSteps({ file, closed, starter, dialect: catalog?.dialect ?? null }, launch));
}

const closedJson = ({ leftOut, blocked }: Closed): object => ({
  tables: [...leftOut.keys()].map(fullName),
  columns: [...blocked].flatMap(([table, names]) => names.map((name) => `${fullName(table)}.${name}`)),
});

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
