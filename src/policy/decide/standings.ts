// How each table stands for the callers of one standpoint: open, cut or closed, and why.
import { splitColumn } from '../../contract/access-section.js';
import type { Rule } from '../../contract/contract.js';
import { ruleNamesTable } from '../../contract/contract-tables.js';
import { type Place, placeOf } from '../../contract/places.js';
import { type CatalogTable, fullName, type TableName } from '../../sql/catalog.js';
import type { BoundEntry } from '../compile/bind-entries.js';
import type { Compiled } from '../compile/compile.js';
import type { Breakage } from '../compile/compiler.js';
import type { Closure, TablePolicy } from '../table-policy.js';
import { tangled, unbound, uncovered, ungranted, unlisted } from './closures.js';
import type { Standpoint } from './standpoint.js';
import { filterOf, hidesRows, isBlockedBy, type Terms, termsOf } from './terms.js';
import { type Exposure, exposureOf, UNREADABLE } from './view-exposure.js';

export interface Standing extends Terms, Pick<TablePolicy, 'closure' | 'filtered' | 'grounds'> {
  /** The entries whose rows the caller gets. Null where `access.rows` takes none away. */
  readonly grants: readonly BoundEntry[] | null;
  /** What the caller would need to be granted a row. */
  readonly lacks: readonly string[];
  /** The subqueries that its `through` chains come to. Each fork doubles all that lies beyond it. */
  readonly steps: number;
}

const MOST_STEPS = 1000;

export class Standings {
  /** The tables that `allowed_tables` opens to the caller. */
  readonly listed: ReadonlySet<TableName>;
  /** The rules that bind the caller. */
  readonly rules: readonly Rule[];
  readonly hasRowRules: boolean;
  readonly hasColumnRules: boolean;

  readonly #known = new WeakMap<TableName, Standing>();
  readonly #viewsUnderWay = new Set<TableName>();
  readonly #broken = new Map<TableName, Breakage>();
  readonly #valueRules: readonly Rule[];
  /** The line by which every table that nothing covers is closed. */
  readonly #closesAll: Place | null;
  /** Tables that only other callers' groups name. */
  readonly #kept: ReadonlySet<TableName>;
  /** Of the columns that are masked or blocked in any table, lower-cased. */
  readonly #hiddenNames: ReadonlySet<string>;
  #referrers: ReadonlyMap<TableName, Rule> | undefined;
  #readable: readonly TableName[] | undefined;

  constructor(
    private readonly compiled: Compiled,
    readonly standpoint: Standpoint,
  ) {
    const { contract, tables, breakages } = compiled;
    this.listed = tables.granted(standpoint.concerns);
    const others = tables.granted((group) => !standpoint.concerns(group));
    const isUnlisted = (table: TableName): boolean => !this.listed.has(table);
    this.#kept = new Set([...tables.withDescendants([...others].filter(isUnlisted))].filter(isUnlisted));
    this.rules = contract.semantic.rules.filter(standpoint.concerns);
    const blocking = this.rules.filter(({ enforcement }) => enforcement === 'block');
    const filters = blocking.flatMap((rule) => filterOf(rule, standpoint) ?? []);
    this.#valueRules = filters.filter(hidesRows).map(({ rule }) => rule);
    const everywhere = this.#valueRules.find((rule) => !ruleNamesTable(rule));
    this.#closesAll = contract.access?.rows
      ? placeOf(contract, ['access', 'rows'])
      : (everywhere && this.#placeOf(everywhere)) || null;
    this.hasRowRules = filters.length > 0 || this.#closesAll !== null;
    const masks = (contract.access?.masks ?? []).filter(standpoint.concerns);
    const hiddenNames = [
      ...blocking.flatMap((rule) => rule.query_check?.blocked_columns ?? []),
      ...masks.map(({ column }) => splitColumn(column).column),
    ];
    this.#hiddenNames = new Set(hiddenNames.map((name) => name.toLowerCase()));
    this.hasColumnRules = hiddenNames.length > 0;
    // A group of tables is about those whom it keeps out as much as those whom it admits.
    const concerns = ({ subject }: Breakage): boolean =>
      (subject !== null && 'tables' in subject) || standpoint.concerns(subject);
    for (const breakage of breakages.filter((each) => closes(each) && concerns(each)))
      for (const table of breakage.tables) this.#broken.set(table, breakage);
  }

  /** A principal that a rule does not list is still shown the table, and told by the guard what is missing. */
  canRead(table: TableName): boolean {
    return (
      this.listed.has(table) &&
      (this.of(table).closure?.code ?? 'principal-not-listed') === 'principal-not-listed'
    );
  }

  get readable(): readonly TableName[] {
    this.#readable ??= [...this.listed].filter((table) => this.canRead(table));
    return this.#readable;
  }

  of(table: TableName): Standing {
    const standing = this.#known.get(table) ?? this.#decide(table);
    this.#known.set(table, standing);
    return standing;
  }

  #decide(table: TableName): Standing {
    const { entries, shared, tables } = this.compiled;
    const terms = termsOf(this.compiled, this.standpoint, table);
    const pins = terms.filters.filter(hidesRows);
    const own = entries.get(table) ?? [];
    const wants = own.map((entry) => this.#wants(entry));
    const grants = own.filter((_, index) => wants[index]?.length === 0);
    const isWhole = own.length === 0 || grants.some(({ where, route }) => where?.isTrue && !route);
    const lacks = own.length > 0 && grants.length === 0 ? [...new Set(wants.flat())] : [];
    const routes = isWhole ? [] : grants.flatMap(({ route }) => route ?? []);
    const steps = routes.reduce((sum, route) => sum + 1 + this.of(route.table).steps, 0);
    const sharedAt = shared.get(table);
    const coversRows = own.length + pins.length > 0;
    const stored = tables.stored(table);
    const view = stored?.kind === 'view' && !sharedAt ? this.#viewStanding(stored, terms, coversRows) : null;
    const breakage = this.#broken.get(table);
    const absent = pins.find(({ kind }) => kind === 'unlisted');

    let closure: Closure | null = null;
    if (breakage) closure = unbound(table, breakage);
    else if (lacks.length > 0) closure = ungranted(table, lacks, own[0]?.place ?? null);
    else if (steps > MOST_STEPS) closure = tangled(table, MOST_STEPS, own[0]?.place ?? null);
    else if (view?.cause) closure = uncovered(table, view.cause, null);
    else if (absent) closure = unlisted(table, absent.column, this.#placeOf(absent.rule));
    else if (!coversRows && !view) closure = this.#uncovered(table, sharedAt !== undefined);
    return {
      ...terms,
      blocks: view?.blocked.size ? [...terms.blocks, { rule: null, columns: view.blocked }] : terms.blocks,
      closure,
      steps,
      grants: isWhole ? null : grants,
      lacks: closure && lacks.length === 0 ? ['a change to the contract'] : lacks,
      filtered: pins.length > 0 || !(isWhole || grants.some((entry) => this.#grantsEveryRow(entry))),
      grounds: [
        ...grants.map(({ place, entry }) => ({ place, says: describe(entry) })),
        ...pins.map(({ rule, column }) => ({
          place: this.#placeOf(rule),
          says: `${column} is one of the listed values`,
        })),
        ...(sharedAt ? [{ place: sharedAt, says: 'shared' }] : []),
      ],
    };
  }

  /** What the caller lacks for an entry to grant it anything. */
  #wants({ entry, where, route, broken }: BoundEntry): readonly string[] {
    if (!this.standpoint.concerns(entry)) return (entry.roles ?? []).map((role) => `the role ${role}`);
    if (broken) return ['a change to the contract'];
    const hole = where?.holes.find(({ attribute, type }) => !this.standpoint.has(attribute, type));
    if (hole) return [`a value of type ${hole.type} for the attribute ${hole.attribute}`];
    return route ? this.of(route.table).lacks : [];
  }

  #grantsEveryRow({ where, route }: BoundEntry): boolean {
    return (!where || where.isTrue) && route?.reachesEveryRow === true && !this.of(route.table).filtered;
  }

  #uncovered(table: TableName, isShared: boolean): Closure | null {
    const { tables, entries } = this.compiled;
    const heir = [...tables.withDescendants([table])].find((each) => entries.has(each));
    if (heir)
      return uncovered(table, `It shows the rows of ${fullName(heir)}, which has a policy of its own.`, null);
    if (isShared) return null;
    if (this.#closesAll)
      return uncovered(table, 'No rule or entry covers it, and it is not shared.', this.#closesAll);
    this.#referrers ??= this.#findReferrers();
    const rule = this.#referrers.get(table);
    if (!rule) return null;
    const cause = tables.stored(table)?.hasUnknownReferences
      ? `The database hides its foreign keys from this role, so they may lead to ${rule.table}, which has hidden rows.`
      : `Its foreign keys lead to ${rule.table}, which has hidden rows.`;
    return uncovered(table, cause, this.#placeOf(rule));
  }

  #findReferrers(): Map<TableName, Rule> {
    const { tables, referrersOf } = this.compiled;
    const reached = new Map<TableName, Rule>();
    for (const rule of this.#valueRules)
      for (const table of tables.governedBy(rule)) reached.set(table, rule);
    for (const [table, { subject }] of this.#broken) {
      const rule = this.#valueRules.find((each) => each === subject);
      if (rule) reached.set(table, rule);
    }
    const [first] = this.#valueRules;
    const unknown = first ? tables.all.filter((table) => tables.stored(table)?.hasUnknownReferences) : [];
    for (const table of unknown) if (first && !reached.has(table)) reached.set(table, first);
    for (const [table, rule] of reached)
      for (const referrer of tables.familyOf(referrersOf(table)))
        if (!reached.has(referrer)) reached.set(referrer, rule);
    return reached;
  }

  /** A view is open as far as the contract answers for what it would expose. What is left of that is blocked. */
  #viewStanding(
    view: CatalogTable,
    terms: Terms,
    coversRows: boolean,
  ): { cause: string | null; blocked: Set<string> } {
    const { rows, values, columns } = this.#exposure(view, terms);
    const isCovered = (name: string): boolean =>
      terms.masks.has(name.toLowerCase()) || isBlockedBy(terms.blocks, name);
    const isAnswered = coversRows || view.columns.some(({ name }) => isCovered(name));
    const isUnreadable = values === UNREADABLE;
    const cause = (coversRows ? null : rows) ?? (isAnswered && !isUnreadable ? null : values);
    return { cause, blocked: new Set(columns.filter((name) => !isCovered(name))) };
  }

  #exposure(view: CatalogTable, terms: Terms): Exposure {
    const { readsOf, tables, named } = this.compiled;
    const hidesRows = this.#closesAll !== null || this.#valueRules.length + this.#kept.size > 0;
    const reads = this.#viewsUnderWay.has(view) ? null : readsOf(view);
    if (!reads) {
      const isNamed =
        named.has(view) ||
        terms.rules.some(namesOneTable) ||
        [...terms.masks.values()].some(({ entry }) => !splitColumn(entry.column).table.endsWith('.*'));
      const values = this.hasColumnRules && !isNamed ? UNREADABLE : null;
      // With no definition to follow, its columns' names are all that there is to go by.
      const columns = view.columns
        .map(({ name }) => name.toLowerCase())
        .filter((name) => values !== null || this.#hiddenNames.has(name));
      return { rows: hidesRows ? UNREADABLE : null, values, columns };
    }
    this.#viewsUnderWay.add(view);
    const exposure = exposureOf(view, reads, {
      rows: (table) => {
        const { closure, filtered } = this.of(table);
        return closure !== null || filtered || this.#kept.has(table) || tables.isOurs(table);
      },
      column: ({ table, column }) => {
        const { masks, blocks } = this.of(table);
        return masks.has(column.toLowerCase()) || isBlockedBy(blocks, column) || this.#broken.has(table);
      },
    });
    this.#viewsUnderWay.delete(view);
    return exposure;
  }

  #placeOf(rule: Rule): Place {
    const { contract } = this.compiled;
    return placeOf(contract, ['semantic', 'rules', contract.semantic.rules.indexOf(rule)]);
  }
}

/** A rule that only warns or logs hides nothing, whether it binds or not. */
export const closes = ({ subject }: Breakage): boolean =>
  subject === null || !('enforcement' in subject) || subject.enforcement === 'block';

const namesOneTable = (rule: Rule): boolean =>
  rule.enforcement === 'block' && ruleNamesTable(rule) && !rule.table?.endsWith('.*');

function describe({ where, through = {} }: BoundEntry['entry']): string {
  const pairs = Object.entries(through).map(([column, target]) => `${column} → ${target}`);
  return [where && `where ${where}`, pairs.length > 0 && `through ${pairs.join(', ')}`]
    .filter(Boolean)
    .join(', ');
}
