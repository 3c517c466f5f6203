import { SetupError } from '../../common/setup-error.js';
import type { Contract } from '../../contract/contract.js';
import { contractWarnings } from '../../contract/warnings.js';
import { createGuard, type Guard } from '../../guard/guard.js';
import type { Catalog } from '../../sql/catalog.js';
import { DIALECTS, type Dialect } from '../../sql/dialect.js';
import { warn } from '../warn.js';

export interface GuardFlags {
  readonly contract: string;
  readonly db?: string;
  readonly setup?: string;
  readonly dialect?: string;
  readonly lenient?: boolean;
}

/** The guard for a dialect, or for the default one. It throws a `SetupError` on an unknown name. */
export type Guards = (dialect?: string | null) => Guard;

export async function openGuards(contract: Contract, flags: GuardFlags): Promise<Guards> {
  const catalog = await readCatalog(flags, contract);
  const usual = flags.dialect ? dialectNamed(flags.dialect) : (catalog?.dialect ?? 'duckdb');
  const semantic =
    contract.semantic.source &&
    (await (await import('../../contract/semantic-model.js')).loadSemanticModel(contract, usual));
  const guards = new Map<Dialect, Guard>();
  const guardFor: Guards = (name) => {
    const dialect = name ? dialectNamed(name) : usual;
    const guard =
      guards.get(dialect) ??
      createGuard({
        contract,
        catalog,
        dialect,
        relationships: semantic?.model.relationships,
        lenient: flags.lenient,
      });
    guards.set(dialect, guard);
    return guard;
  };
  for (const warning of [...contractWarnings(contract, null), ...guardFor().startupWarnings]) warn(warning);
  return guardFor;
}

async function readCatalog({ db, setup }: GuardFlags, contract: Contract): Promise<Catalog | null> {
  if (db === undefined && setup === undefined) return null;
  if (db === undefined) throw new SetupError('--setup needs --db duckdb::memory: or --db sqlite::memory:.');
  return (await import('../../gateway/open-target.js')).readCatalog({ db, setup }, contract);
}

const OTHER_NAMES = new Map([
  ['postgresql', 'postgres'],
  ['mariadb', 'mysql'],
]);

function dialectNamed(written: string): Dialect {
  const name = written.trim().toLowerCase();
  const dialect = DIALECTS.find((known) => known === (OTHER_NAMES.get(name) ?? name));
  if (!dialect) throw new SetupError(`"${written}" is not a dialect. Use one of ${DIALECTS.join(', ')}.`);
  return dialect;
}
