import { RecentlyUsed } from '../../common/recently-used.js';
import { DIALECTS } from '../../sql/dialect.js';
import type { AuditRecord } from '../audit-log.js';
import { namedTables } from '../named-tables.js';
import { mayName } from '../same-table.js';
import type { TableReader, TableReads } from './summary.js';
import { type Counting, Tally, textIn } from './tally.js';

/** A read whose query was cut short in the log, or which no longer parses. */
const UNKNOWN = '(unknown)';

interface Counted {
  readonly database: string | null;
  readonly table: string;
  reads: number;
  readonly readers: Tally<Counting<TableReader>>;
}

/** Who read which tables. */
export class TableTally {
  readonly #listed = new Tally<Counted>();
  /** From records that list no tables, by the names in their queries. */
  readonly #spelt = new Tally<{ readonly names: readonly string[] } & Counting<TableReader>>();
  readonly #parsed = new RecentlyUsed<readonly string[]>({ entries: 1000, keyCharacters: 1_000_000 });

  add({ tenant: given, principal, detail }: AuditRecord): void {
    const tenant = given ?? '';
    if (Array.isArray(detail.tables)) {
      const reader = { tenant, principal, reads: 1 };
      for (const table of detail.tables) count(this.#row(textIn(detail.database), String(table)), reader);
      return;
    }
    const names = this.#namesIn(detail);
    this.#spelt.row([tenant, principal, names], () => ({ tenant, principal, names, reads: 0 })).reads++;
  }

  /** Call it once, last. */
  finish(): TableReads[] {
    const known = this.#listed.ranked(({ reads }) => reads);
    const rows = new Map<string, Counted>();
    const spelt = this.#spelt.ranked(({ reads }) => reads);
    // The fullest spelling first, so that `film` joins `public.film`.
    const names = [...new Set(spelt.flatMap((each) => each.names))].sort((a, b) => b.length - a.length);
    for (const name of names) {
      const [only, another] = known.filter(({ table }) => mayName(name, table));
      const row = only && !another ? only : this.#row(null, name);
      if (!known.includes(row)) known.push(row);
      rows.set(name, row);
    }
    for (const reader of spelt)
      for (const row of new Set(reader.names.flatMap((name) => rows.get(name) ?? []))) count(row, reader);
    return this.#listed
      .ranked(({ reads }) => reads)
      .map(({ readers: tally, ...table }) => {
        const readers = tally.ranked(({ reads }) => reads);
        return { ...table, reader_count: readers.length, readers };
      });
  }

  #row(database: string | null, table: string): Counted {
    return this.#listed.row([table, database], () => ({ database, table, reads: 0, readers: new Tally() }));
  }

  #namesIn({ sql, schema, table }: AuditRecord['detail']): readonly string[] {
    if (typeof table === 'string') return [schema && !table.includes('.') ? `${schema}.${table}` : table];
    if (typeof sql !== 'string') return [UNKNOWN];
    let names = this.#parsed.get(sql) ?? null;
    // The record does not say which database it was.
    for (const dialect of DIALECTS) names ??= namedTables(sql, dialect);
    this.#parsed.set(sql, names ?? [UNKNOWN]);
    return names ?? [UNKNOWN];
  }
}

function count(table: Counted, { tenant, principal, reads }: TableReader): void {
  table.reads += reads;
  table.readers.row([tenant, principal], () => ({ tenant, principal, reads: 0 })).reads += reads;
}
