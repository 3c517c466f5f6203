import type { BoundDataset } from '../binding/bound-dataset.js';
import type { BoundDimension } from '../binding/bound-dimension.js';
import type { BoundModel } from '../binding/bound-model.js';
import { meaningOf, type Scope } from '../binding/meaning.js';
import type { Sql } from '../definitions.js';
import { splitLast } from '../names.js';
import { asTerm, type Name, plainColumn, readFragment, rewrite, textFor } from '../sql/fragment.js';
import { holesIn } from '../sql/holes.js';
import { mentionsIn } from '../sql/mentions.js';
import { orNull, tokensOf, withoutComments } from '../sql/tokens.js';
import type { DimensionName } from '../typed/expression.js';
import { ModelError } from '../typed/model-error.js';
import { isGrain, METRIC_TIME } from '../typed/time.js';
import type { Sketch } from './sketch.js';

export interface Rows extends Scope {
  /** The dimension that `metric_time` stands for. */
  readonly time?: string | undefined;
  readonly qualified?: boolean;
}

/** Writes a model's SQL over stored columns, keeping its author's spelling. */
export class RowWriter {
  constructor(
    private readonly model: BoundModel,
    private readonly sketch: Sketch,
    private readonly writeMetric: (name: string) => string,
  ) {}

  /** `first` can answer for a name before the rows do. */
  sql(sql: Sql, rows: Rows, first: (name: Name) => string | undefined = () => undefined): string {
    const text = textFor(sql, this.model.database.dialect);
    // Jinja that cannot be run is a fault, where unknown syntax may be another warehouse's.
    holesIn(text, orNull(() => tokensOf(text)) ?? []);
    const fragment = orNull(() => readFragment(text, null));
    if (!fragment) {
      this.sketch.gaps.add('Part of its SQL was not understood, and stands as it was written.');
      return withoutComments(text);
    }
    for (const table of mentionsIn(text).tables) this.sketch.tables.add(table);
    return this.sketch.checked(
      rewrite(fragment, (name, written) => first(name) ?? this.#name(name, written, rows)),
    );
  }

  read({ name, definition: { table, query, unsupported } }: BoundDataset): void {
    this.sketch.datasets.add(name);
    if (unsupported && !table) this.sketch.gaps.add(`The rows of ${name} are not known: ${unsupported}.`);
    if (table) this.sketch.tables.add(table);
    else if (query) {
      for (const each of mentionsIn(query).tables) this.sketch.tables.add(each);
      this.sketch.gaps.add(`Its rows are those of this query, named ${name}: ${query}`);
    }
  }

  dimension(dimension: BoundDimension, qualified = false): string {
    const { dataset, name, definition } = dimension;
    const { unsupported, values } = definition;
    if (unsupported && definition.sql === '') throw new ModelError(unsupported);
    const reason = values ? `it is a switch among ${values.join(', ')}` : unsupported;
    if (reason) {
      this.sketch.gaps.add(`${name} is no column: ${reason}.`);
      return name;
    }
    this.read(dataset);
    return this.model.nest(dimension, `${dataset.name}.${name}`, () =>
      this.sql(definition.sql, { datasets: [dataset], ofColumns: true, qualified }),
    );
  }

  #name(name: Name, written: readonly string[], rows: Rows): string | undefined {
    const meaning = orNull(() => meaningOf(name, rows, this.model));
    const wasQualified = !name.hole && !rows.ofColumns && name.parts.length > 1;
    const qualified = this.sketch.qualified || rows.qualified || wasQualified || name.inSubquery;
    switch (meaning?.kind) {
      case undefined:
        if (name.hole) throw new ModelError(`it uses "${name.hole.name}", which was not found`);
        return undefined;
      case 'row':
        this.read(meaning.dataset);
        return '*';
      case 'column': {
        this.read(meaning.dataset);
        const column = written.slice(-meaning.parts.length).join('.');
        return qualified ? `${qualifierOf(meaning.dataset)}.${column}` : column;
      }
      case 'value':
        return asTerm(this.dimension(meaning.dimension, qualified));
      case 'dimension':
        return this.#named(meaning, rows);
      case 'metric': {
        const each = meaning.by.join(' and ') || `row of ${rows.datasets[0]?.name}`;
        return this.sketch.mark(this.writeMetric(meaning.name), `for each ${each}`);
      }
    }
  }

  #named({ name, grain, part }: DimensionName, { datasets: [from], time = '' }: Rows): string {
    const [found] = name === METRIC_TIME ? [] : this.model.findDimension(name, from ?? null);
    const dimension = name === METRIC_TIME ? from?.dimension(time) : found?.dimension;
    if (!dimension) {
      this.sketch.gaps.add(`${name} stands for a dimension or entity that no semantic model declares.`);
      return name;
    }
    for (const { to } of found?.path ?? []) this.read(this.model.dataset(to.name));
    const sql = this.dimension(dimension);
    if (part) return `EXTRACT(${part === 'dow' ? 'ISODOW' : part.toUpperCase()} FROM ${sql})`;
    if (!grain) return asTerm(sql);
    // A custom grain, such as a fiscal year, is a column of the project's time spine.
    return isGrain(grain)
      ? `DATE_TRUNC('${grain}', ${sql})`
      : this.sketch.mark(sql, `as its ${grain} in the time spine`);
  }
}

export function qualifierOf({ name, definition }: BoundDataset): string {
  const bare = splitLast(definition.table ?? name)[1];
  return plainColumn(bare) === bare ? bare : `"${bare}"`;
}
