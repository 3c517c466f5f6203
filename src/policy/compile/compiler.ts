// What the parts of the policy's compiler share.
import { type Fault, nearest, type Path } from '../../common/yaml/index.js';
import type { MaskEntry, RowEntry } from '../../contract/access-section.js';
import type { AllowedTables, Contract, Rule } from '../../contract/contract.js';
import type { ContractTables } from '../../contract/contract-tables.js';
import { placeOf } from '../../contract/places.js';
import type { Schema } from '../../sql/bind/schema.js';
import { fullName, type TableName } from '../../sql/catalog.js';
import { columnNamed, ROW_ALIAS } from '../names.js';

/** Null stands for `shared`, which closes nothing by being wrong. */
export type Subject = Rule | RowEntry | MaskEntry | AllowedTables | null;

/** A line of the contract that does not bind. Its tables are closed to the callers whom it concerns. */
export interface Breakage {
  readonly fault: Fault;
  readonly subject: Subject;
  readonly tables: ReadonlySet<TableName>;
}

/** What bound under an earlier catalog. Without it, a rename looks like a table that no rule was ever about. */
export interface Memory {
  /** The tables that there were when the contract last named none that was missing, each with those that it referred to. */
  readonly tables: ReadonlyMap<string, readonly TableName[]>;
  /** For each line that is about whichever tables have a column, the tables that had it. */
  readonly holders: ReadonlyMap<string, ReadonlySet<string>>;
}

/** A line of the contract is wrong for one table. */
export class Unbound extends Error {
  constructor(
    message: string,
    readonly remedy: string,
  ) {
    super(message);
  }
}

export const didYouMean = (written: string, candidates: Iterable<string>, otherwise: string): string => {
  const meant = nearest(written, candidates);
  return meant === undefined ? otherwise : `Did you mean "${meant}"?`;
};

const CHECK_NAME = "Correct the name, or check that the database's role can see it.";

export class Compiler {
  readonly breakages: Breakage[] = [];
  readonly #holders = new Map<string, ReadonlySet<string>>();
  readonly #aliases = new WeakMap<TableName, string>();
  #aliasCount = 0;
  #missesTable = false;

  constructor(
    readonly contract: Contract,
    readonly schema: Schema,
    readonly tables: ContractTables,
    private readonly earlier: Memory | null,
  ) {}

  get memory(): Memory {
    const kept = this.#missesTable ? this.earlier?.tables : undefined;
    const withReferences = (table: TableName): [string, TableName[]] => {
      const { foreignKeys = [], indirectReferences = [] } = this.tables.stored(table) ?? {};
      return [fullName(table), [...foreignKeys.map(({ references }) => references), ...indirectReferences]];
    };
    return { tables: kept ?? new Map(this.tables.all.map(withReferences)), holders: this.#holders };
  }

  aliasOf(table: TableName): string {
    const alias = this.#aliases.get(table) ?? `${ROW_ALIAS}${++this.#aliasCount}`;
    this.#aliases.set(table, alias);
    return alias;
  }

  report(subject: Subject, path: Path, { message, remedy }: Unbound, tables: Iterable<TableName>): void {
    const fault = { ...placeOf(this.contract, path), message, remedy };
    this.breakages.push({ fault, subject, tables: new Set(tables) });
  }

  /** What `bind` gives, or null once its fault is reported. */
  attempt<Bound>(subject: Subject, path: Path, table: TableName, bind: () => Bound): Bound | null {
    try {
      return bind();
    } catch (error) {
      if (!(error instanceof Unbound)) throw error;
      this.report(subject, path, error, [table]);
      return null;
    }
  }

  /** The tables that `schema.table` or `schema.*` names. If it was renamed, any new table could be it. */
  tablesNamed(subject: Subject, path: Path, written: string): readonly TableName[] {
    const named = this.tables.named(written);
    if (named.length > 0 || !this.schema.catalog) return named;
    this.#missesTable = true;
    const known = this.earlier?.tables;
    // Dropping a table takes with it the keys by which its rule closed others.
    const closesReferrers =
      subject && 'query_check' in subject && subject.query_check?.required_filter_values;
    const isInDoubt = (table: TableName): boolean =>
      known
        ?.get(fullName(table))
        ?.some((target) => closesReferrers && fullName(target).toLowerCase() === written.toLowerCase()) ??
      true;
    this.report(subject, path, this.missingTable(written), known ? this.tables.all.filter(isInDoubt) : []);
    return named;
  }

  missingTable(written: string): Unbound {
    const isSchema = written.endsWith('.*');
    const names = this.tables.all.map((table) =>
      isSchema ? `${table.schema}.*` : written.includes('.') ? fullName(table) : table.name,
    );
    return new Unbound(
      `The database has no table ${written}.`,
      didYouMean(written, new Set(names), CHECK_NAME),
    );
  }

  missingColumn(written: string, tables: readonly TableName[]): Unbound {
    const [only] = tables;
    const names = new Set(
      tables.flatMap((table) => this.tables.columnsOf(table) ?? []).map(({ name }) => name),
    );
    const message =
      only && tables.length === 1
        ? `${fullName(only)} has no column ${written}.`
        : `No table that it is about has a column ${written}.`;
    return new Unbound(message, didYouMean(written, names, CHECK_NAME));
  }

  /** Those of `candidates` that have the column. One that had it, and no longer has, is reported. */
  holdersOf(subject: Subject, path: Path, column: string, candidates: readonly TableName[]): TableName[] {
    if (!this.schema.catalog) return [...candidates];
    const key = JSON.stringify(path);
    const before = this.earlier?.holders.get(key);
    const holders = candidates.filter((table) => columnNamed(this.tables.columnsOf(table) ?? [], column));
    const held = new Set(holders.map(fullName));
    const lost = candidates.filter((table) => before?.has(fullName(table)) && !held.has(fullName(table)));
    for (const table of lost) {
      held.add(fullName(table));
      this.report(subject, path, this.missingColumn(column, [table]), this.tables.familyOf([table]));
    }
    if (held.size === 0 && candidates.length > 0)
      this.report(subject, path, this.missingColumn(column, candidates), this.tables.familyOf(candidates));
    this.#holders.set(key, held);
    return holders;
  }
}
