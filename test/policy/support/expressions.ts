// Random values and conditions over the columns in scope. No number that they give is negative.
import type { EngineName } from '../../guard/support/engines.js';
import type { Random } from '../../support/random.js';
import { isPoison, POISON_WORD, SPELLINGS } from './random-rows.js';
import { KINDS, type Kind, literal, READABLE, type Table } from './tables.js';
import { poisonIf, TRAPS } from './traps.js';
import type { World } from './world.js';

export interface Column {
  readonly name: string;
  /** Each way in which it can be written here. The first has its table's alias. */
  readonly spellings: readonly string[];
  /** Null for a subquery's column. */
  readonly table: Table | null;
}

export const kindOf = ({ name }: { readonly name: string }) => KINDS[name] as Kind;

export class Expressions {
  /** Counts those that fail on hidden data. */
  trapsMade = 0;
  private readonly random: Random;
  private readonly dialect: EngineName;

  constructor(private readonly world: World) {
    this.random = world.random;
    this.dialect = world.layout.dialect;
  }

  written({ spellings }: Column) {
    return this.random.pick(spellings);
  }

  column(scope: readonly Column[], kind: Kind): Column | undefined {
    return this.random.pick(scope.filter((each) => kindOf(each) === kind));
  }

  /** Every FROM item has a number. */
  number(scope: readonly Column[]) {
    return this.written(this.column(scope, 'number') as Column);
  }

  /** A value that the column has for the caller, or has only in hidden rows or under its mask. */
  constant(column: Column): string {
    const { random, world } = this;
    if (column.table && kindOf(column) === 'tenant' && random.chance(0.2))
      return literal(random.pick(SPELLINGS), this.dialect);
    for (const rows of [random.chance(0.7) ? world.twin : world.stored, world.stored]) {
      const values = (column.table ? [column.table] : READABLE)
        .flatMap((table) => rows[table].map((row) => row[column.name] ?? null))
        .filter((value) => value !== null && !isPoison(value))
        .filter((value) => column.table || !SPELLINGS.includes(value as string) || rows === world.twin);
      if (values.length > 0) return literal(random.pick(values), this.dialect);
    }
    return 'NULL';
  }

  /** A plain column against constants, which may be copied inside a fence. */
  plainCondition(scope: readonly Column[]): string {
    const { random } = this;
    const column = random.chance(0.4) ? (this.column(scope, 'number') as Column) : random.pick(scope);
    const [name, one, other] = [this.written(column), this.constant(column), this.constant(column)];
    const ranges = [`${name} >= ${one}`, `${one} >= ${name}`, `${name} NOT BETWEEN ${one} AND ${other}`];
    return random.pick([
      `${name} = ${one}`,
      `${one} = ${name}`,
      `${name} <> ${one}`,
      `${name} IN (${one}, ${other})`,
      `${name} NOT IN (${one}, ${other})`,
      `(${name} = ${one} OR ${name} IS NULL)`,
      `${name} IS NOT NULL`,
      ...random.some([`${name} IS NULL`], 0.6),
      ...(kindOf(column) === 'number' ? [...ranges, `${name} BETWEEN 1 AND ${one}`] : []),
      ...(kindOf(column) === 'date' ? ranges : []),
      ...(kindOf(column) === 'text' ? [`${name} LIKE '${random.pick(['a%', '%*%', '%e%'])}'`] : []),
    ]);
  }

  /** A number that cannot be worked out for some hidden row, or for some value under a mask. */
  trap(scope: readonly Column[]): string {
    const { random } = this;
    this.trapsMade++;
    const { number, key, code } = TRAPS[this.dialect];
    const [text, coded] = [this.column(scope, 'text'), this.column(scope, 'code')];
    const amounts = scope.filter(({ name }) => name === 'amount');
    if (coded && random.chance(0.25)) return random.pick(code)(this.written(coded));
    if (text && random.chance(0.2))
      return random.pick(number)(poisonIf(`${this.written(text)} LIKE '${POISON_WORD}%'`));
    if (amounts.length > 0 && random.chance(0.7))
      return random.pick([...number, ...key])(this.number(amounts));
    return random.pick(key)(this.number(scope));
  }

  trapCondition(scope: readonly Column[]): string {
    const coded = this.column(scope, 'code');
    if (coded && this.random.chance(0.15)) {
      this.trapsMade++;
      return this.random.pick(TRAPS[this.dialect].comparisons)(this.written(coded));
    }
    return `${this.trap(scope)} ${this.random.pick(['>= 0', '>= 0', '> 1', '< 9', '<> 2', 'IS NOT NULL'])}`;
  }

  /** A number that cannot be worked out for some of the caller's own rows. */
  failure(scope: readonly Column[]): string {
    const trap = this.random.pick(TRAPS[this.dialect].number);
    return trap(poisonIf(`${this.number(scope)} > ${this.random.pick([0, 2, 5])}`));
  }

  /** Of the kind, and safe on every row. */
  value(scope: readonly Column[], kind: Kind): string {
    const { random } = this;
    const column = this.column(scope, kind);
    if (!column) return 'NULL';
    const name = this.written(column);
    if (random.chance(0.8)) return name;
    return random.pick([
      `CASE WHEN ${this.plainCondition(scope)} THEN ${name} END`,
      ...(kind === 'number' ? [`COALESCE(${name}, 0)`, `(${name} + 1)`] : []),
      ...(kind === 'text' ? [`COALESCE(${name}, 'none')`, `lower(${name})`] : []),
    ]);
  }
}
