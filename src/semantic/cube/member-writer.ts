import type { Json, JsonObject } from '../../common/json.js';
import { aggregate, asAggregateCall, isAggregation } from '../importing/aggregate.js';
import { type Formula, Untranslatable } from '../importing/formula.js';
import { isMap, mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import { asTerm, qualify, tablesIn, tidy } from '../sql-text.js';
import { withoutFilterParams } from './cube-rows.js';
import { type Cube, type Cubes, REFERENCES, resolveReference } from './cubes.js';
import { joinKeys } from './join-keys.js';
import { snakeCase, TEMPLATED } from './read-cube-file.js';
import { changesGrain, stagesOf } from './stages.js';

const CALCULATED = /^(?:number|number_agg|string|time|boolean|)$/;

const GRAIN = /^(?:second|minute|hour|day|week|month|quarter|year)$/;
const OWN_VALUE = /^(?:sum|avg|min|max)$/;

const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** Writes a cube's members as SQL over its table's columns. */
export class MemberWriter {
  constructor(
    private readonly cubes: Cubes,
    private readonly formula: Formula,
  ) {}

  member(cube: Cube, name: string): string {
    return this.formula.expand(`${cube.name}.${name}`, () => {
      const measure = cube.measures.get(name);
      return measure ? this.#measure(cube, measure) : this.#dimension(cube, cube.dimensions.get(name) ?? {});
    });
  }

  filters(cube: Cube, measure: JsonObject): string[] {
    const ofCube = this.#isBuiltOnMeasures(cube, measure) ? [] : cube.conditions;
    return [...ofCube, ...mapsOf(measure.filters).map(({ sql }) => sql)].map((sql) => this.sql(cube, sql));
  }

  /** `written` with its references expanded. */
  sql(cube: Cube, written: Json | undefined): string {
    const text = withoutFilterParams(tidy(textOf(written)));
    if (text.includes(TEMPLATED)) throw new Untranslatable('Jinja writes part of its SQL');
    const expanded: string[] = [];
    // Numbered slots hide the references while the bare columns are qualified.
    const slotted = text.replace(REFERENCES, (whole, reference: string | undefined, dot: string) =>
      reference === undefined
        ? whole
        : `\uE000${expanded.push(this.#reference(reference, cube, dot)) - 1}\uE000${dot}`,
    );
    return (this.formula.qualified ? qualify(slotted, cube.qualifier) : slotted).replace(
      /\uE000(\d+)\uE000(\.?)/g,
      (_slot, index: string, dot: string) => (expanded[Number(index)] ? expanded[Number(index)] + dot : ''),
    );
  }

  #reference(text: string, from: Cube, dot: string): string {
    const { cube, member, grain } = resolveReference(text, from, this.cubes, dot !== '');
    if (member === null) {
      this.#read(cube);
      return this.formula.qualified || cube !== from || !dot ? cube.qualifier : '';
    }
    const sql = this.member(cube, member);
    if (!grain) return asTerm(sql);
    return GRAIN.test(grain)
      ? `DATE_TRUNC(${literal(grain)}, ${sql})`
      : this.formula.mark(sql, `at the start of its ${grain}`);
  }

  #isBuiltOnMeasures(from: Cube, measure: JsonObject): boolean {
    return [...withoutFilterParams(tidy(textOf(measure.sql))).matchAll(REFERENCES)].some(([, text, dot]) => {
      if (text === undefined || dot) return false;
      const { cube, member } = resolveReference(text, from, this.cubes);
      return cube.measures.has(member ?? '');
    });
  }

  #read({ table, query, name }: Cube): void {
    if (table) this.formula.tables.add(table);
    else if (query) {
      for (const each of tablesIn(query)) this.formula.tables.add(each);
      this.formula.hints.add(`Its rows are those of this query, named ${name}: ${query}`);
      if (query.includes(TEMPLATED) || /\{[\w.]+[.(]/.test(query))
        this.formula.gaps.add(`Only Cube can complete the query of ${name}.`);
    }
  }

  #measure(cube: Cube, measure: JsonObject): string {
    this.#read(cube);
    const type = snakeCase(textOf(measure.type));
    const conditions = this.filters(cube, measure);
    const call = asAggregateCall(tidy(textOf(measure.sql)));
    const value = isMap(measure.case)
      ? this.#case(cube, measure.case)
      : this.sql(cube, call?.value ?? measure.sql);
    const declared = call?.kind ?? (type === 'running_total' ? 'sum' : type);
    // Another measure has one value for each group, which is its own sum. SQL cannot nest aggregates.
    const isOwnValue =
      OWN_VALUE.test(declared) && !changesGrain(measure) && this.#isBuiltOnMeasures(cube, measure);
    const kind = isOwnValue ? 'number' : declared;
    let sql = value;
    if (isAggregation(kind))
      sql = this.formula.over(
        aggregate(kind, value || (kind === 'count' ? '*' : ''), conditions),
        cube.table ?? cube.name,
      );
    else if (type === 'rank') {
      const order = mapsOf(measure.order_by).map(({ sql, dir }) =>
        `${this.sql(cube, sql)} ${textOf(dir).toUpperCase()}`.trim(),
      );
      sql = `RANK() OVER (ORDER BY ${order.join(', ')})`;
    } else if (!CALCULATED.test(kind)) throw new Untranslatable(`the type "${type}" is not known`);
    else if (value === '') throw new Untranslatable('it has no SQL');
    else if (conditions.length > 0)
      sql = this.formula.mark(value, `over rows where ${conditions.join(' and ')}`);
    const stages = stagesOf(measure);
    return stages.length > 0 ? this.formula.mark(sql, stages.join(', ')) : sql;
  }

  #dimension(cube: Cube, dimension: JsonObject): string {
    if (dimension.type === 'switch') {
      const name = textOf(dimension.name);
      this.formula.gaps.add(
        `${name} is no column: put in one of ${textsOf(dimension.values).map(literal).join(', ')}.`,
      );
      return name;
    }
    this.#read(cube);
    if (isMap(dimension.case)) return this.#case(cube, dimension.case);
    if (!textOf(dimension.sql))
      throw new Untranslatable(`"${textOf(dimension.name)}" has no single SQL expression`);
    return dimension.sub_query ? this.#subquery(cube, dimension) : this.sql(cube, dimension.sql);
  }

  #case(cube: Cube, { switch: subject, when, else: otherwise }: JsonObject): string {
    const result = ({ label, sql }: JsonObject): string => {
      if (label === undefined) return this.sql(cube, sql);
      return isMap(label) ? this.sql(cube, label.sql) : literal(textOf(label));
    };
    const arms = mapsOf(when).map(
      (arm) => `WHEN ${subject ? literal(textOf(arm.value)) : this.sql(cube, arm.sql)} THEN ${result(arm)}`,
    );
    const last = otherwise ? `ELSE ${result(mapOf(otherwise))}` : '';
    return ['CASE', this.sql(cube, subject), ...arms, last, 'END'].filter(Boolean).join(' ');
  }

  /** Another cube's measure, for each row of this one. */
  #subquery(cube: Cube, dimension: JsonObject): string {
    const inner = this.formula.nested(true);
    const sql = new MemberWriter(this.cubes, inner).sql(cube, dimension.sql);
    this.formula.absorb(inner);
    const [table, ...others] = inner.tables;
    const join = cube.joins.find(({ name }) => this.cubes.get(textOf(name))?.table === table);
    const keys =
      join && table !== cube.table && others.length === 0 ? joinKeys(join, cube, this.cubes) : null;
    if (!keys || keys.others.length > 0) return this.formula.mark(sql, `for each row of ${cube.qualifier}`);
    const on = keys.pairs.map(([near, far]) => `${keys.target.qualifier}.${far} = ${cube.qualifier}.${near}`);
    return `(SELECT ${sql} FROM ${table} WHERE ${on.join(' AND ')})`;
  }
}
