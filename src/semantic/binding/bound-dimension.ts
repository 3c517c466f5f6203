import type { ColumnType } from '../../sql/catalog.js';
import { column, identifier } from '../../sql/syntax/build.js';
import type { DimensionDefinition } from '../definitions.js';
import { plainColumn, textFor } from '../sql/fragment.js';
import { orNull } from '../sql/tokens.js';
import type { Dimension } from '../typed/dataset.js';
import type { Expression } from '../typed/expression.js';
import { ModelError } from '../typed/model-error.js';
import type { Grain } from '../typed/time.js';
import type { BoundDataset } from './bound-dataset.js';
import { once } from './once.js';

const TIMES = new Set(['date', 'timestamp', 'timestamptz']);

export class BoundDimension implements Dimension {
  readonly name: string;
  readonly description: string;

  constructor(
    readonly definition: DimensionDefinition,
    readonly dataset: BoundDataset,
  ) {
    this.name = definition.name;
    this.description = definition.description ?? '';
  }

  get kind(): Dimension['kind'] {
    const { kind } = this.definition;
    const family = this.type?.family ?? 'other';
    // Ossie calls a year's number a time dimension too.
    if (kind === 'time' && family === 'integer') return 'categorical';
    return kind ?? (TIMES.has(family) ? 'time' : 'categorical');
  }

  get grain(): Grain | null {
    return this.definition.grain ?? (this.type?.family === 'date' ? 'day' : null);
  }

  get values(): readonly string[] | undefined {
    return this.definition.values;
  }

  get type(): ColumnType | null {
    return this.#type();
  }

  /** The column's name, if its SQL is just a column. */
  get column(): string | null {
    return this.#column();
  }

  get value(): Expression {
    return this.#value();
  }

  readonly #column = once(() =>
    plainColumn(textFor(this.definition.sql, this.dataset.model.database.dialect)),
  );

  readonly #type = once(() => {
    if (!this.dataset.columns || !this.column) return null;
    const [reference] = orNull(() => this.value)?.references.values() ?? [];
    const isOwn = reference?.kind === 'column' && reference.dataset === this.dataset;
    return (
      (isOwn && this.value.tree.kind === 'column' && this.dataset.column(reference.column.name)?.type) || null
    );
  });

  readonly #value = once((): Expression => {
    const { sql, unsupported, values } = this.definition;
    if (unsupported) throw new ModelError(unsupported);
    if (values?.length === 0) throw new ModelError(`the switch ${this.name} has no values`);
    if (values) {
      const tree = column([identifier('switch')]);
      return { tree, references: new Map([[tree, { kind: 'switch', dimension: this }]]) };
    }
    return this.dataset.model.nest(this, `${this.dataset.name}.${this.name}`, () => this.dataset.bind(sql));
  });
}
