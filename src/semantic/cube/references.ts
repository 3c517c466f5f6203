import type { Json, JsonObject } from '../../common/json.js';
import type { DefinitionOf } from '../definitions.js';
import { isMap, mapOf, mapsOf, textOf } from '../importing/loose.js';
import { writeHole } from '../sql/holes.js';
import { withoutComments } from '../sql/tokens.js';
import { ModelError } from '../typed/model-error.js';
import { cubeSql, unescaped } from './cube-sql.js';
import type { Cube, Cubes } from './cubes.js';

export interface MeasureUse {
  readonly cube: Cube;
  readonly measure: JsonObject;
  /** As a metric. */
  readonly name: string;
}

const literal = (text: Json | undefined): string => `'${unescaped(textOf(text)).replaceAll("'", "''")}'`;

/** Turns the references in one cube's SQL into holes. */
export class References {
  /** Those that the SQL so far has referred to. */
  readonly measures: MeasureUse[] = [];

  constructor(
    private readonly from: Cube,
    private readonly cubes: Cubes,
    private readonly wrap: (hole: string, use: MeasureUse) => string = (hole) => hole,
  ) {}

  sql(written: Json | undefined): string {
    return withoutComments(cubeSql(written, (reference, { beforeDot }) => this.#hole(reference, beforeDot)));
  }

  /** A member's `case`, or else its `sql`. */
  member(member: JsonObject): string {
    if (!isMap(member.case)) return this.sql(member.sql);
    const { switch: subject, when, else: otherwise } = member.case;
    const result = ({ label, sql }: JsonObject): string => {
      if (label === undefined) return this.sql(sql);
      return isMap(label) ? this.sql(label.sql) : literal(label);
    };
    const arms = mapsOf(when).map(
      (arm) => `WHEN ${subject ? literal(arm.value) : this.sql(arm.sql)} THEN ${result(arm)}`,
    );
    const last = otherwise ? `ELSE ${result(mapOf(otherwise))}` : '';
    return ['CASE', this.sql(subject), ...arms, last, 'END'].filter(Boolean).join(' ');
  }

  /** Undefined unless the measure's `case` has a `switch`. */
  switchOf(measure: JsonObject): DefinitionOf<'formula'>['switch'] {
    const { switch: subject, when, else: otherwise } = mapOf(measure.case);
    if (!subject) return undefined;
    const cases = mapsOf(when).map(({ value, sql }) => ({ value: textOf(value), sql: this.sql(sql) }));
    const rest = otherwise ? [{ sql: this.sql(mapOf(otherwise).sql) }] : [];
    return { on: this.sql(subject), cases: [...cases, ...rest] };
  }

  /** `{CUBE}`, `{member}`, `{cube.member}`, `{path.to.cube.member}` or `{member.month}`. */
  #hole(reference: string, beforeDot: boolean): string {
    const has = (cube: Cube, name = ''): boolean => cube.measures.has(name) || cube.dimensions.has(name);
    const parts = reference.split('.').map((part) => part.trim());
    const path = [this.from];
    let cube = this.from;
    if (/^(?:CUBE|TABLE)$/.test(parts[0] ?? '')) parts.shift();
    while (parts[0] !== undefined) {
      const next = this.cubes.get(parts[0]);
      if (!next || (has(cube, parts[0]) && parts.length === 1 && !beforeDot)) break;
      if (next !== cube) path.push(next);
      cube = next;
      parts.shift();
    }
    const [member, grain] = parts;
    if (member === undefined) return writeHole('Rows', cube.name);
    if (!has(cube, member) || parts.length > 2)
      throw new ModelError(`it refers to {${reference}}, which is no cube or member that was read`);
    const measure = cube.measures.get(member);
    if (measure) {
      const use = { cube, measure, name: cube.metricName(member) };
      this.measures.push(use);
      return this.wrap(writeHole('Metric', use.name), use);
    }
    const steps = path.length > 2 ? path : [cube];
    return writeHole(
      'Dimension',
      [...steps.map(({ name }) => name), member, ...(grain ? [grain] : [])].join('.'),
    );
  }
}
