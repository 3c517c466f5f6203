import type { Json, JsonObject } from '../../common/json.js';
import { formatFault, readShape, yamlFromValue } from '../../common/yaml/index.js';
import type { Dialect } from '../../sql/dialect.js';
import { advise } from '../advice/advise.js';
import { BoundModel } from '../binding/bound-model.js';
import { Database } from '../binding/database.js';
import type { Definitions, MetricDefinition } from '../definitions.js';
import { joinKey } from '../joins.js';
import type { LoadedModel, Metric, Relationship, SemanticColumn, SemanticTable } from '../model.js';
import { foldName, splitLast } from '../names.js';
import { plainColumn } from '../sql/fragment.js';
import { ModelError } from '../typed/model-error.js';
import { entryShapes, type Governance } from '../yaml/shapes.js';
import { textOf } from './loose.js';
import { mergeDefinitions } from './merge-definitions.js';

const META_KEYS = [
  'tier',
  'domains',
  'indicator_kind',
  'business_owner',
  'operational_owner',
  'last_reviewed',
];

const { governance } = entryShapes(() => {});
const UNGOVERNED = readShape(yamlFromValue({}, ''), governance);

export interface ImportedMetric {
  readonly name: string;
  readonly description: string;
  readonly meta?: JsonObject;
  readonly aliases?: readonly string[];
  /** Throws `ModelError` if it cannot. */
  define(): MetricDefinition;
}

/** A dimension or field as a column: the stored one if its SQL is just that, else a computed one. */
export function columnOf(name: string, sql: string, type: string, description: string): SemanticColumn {
  const stored = plainColumn(sql);
  return { name: stored ?? name, type, description, expression: stored ? null : sql };
}

/** One column for each name. What the first leaves blank, a later one may fill in. */
export function mergeColumns(columns: readonly SemanticColumn[]): SemanticColumn[] {
  const merged = new Map<string, SemanticColumn>();
  for (const column of columns) {
    const known = merged.get(foldName(column.name)) ?? column;
    const { type, description } = known.expression === column.expression ? column : known;
    merged.set(foldName(column.name), {
      ...known,
      type: known.type || type,
      description: known.description || description,
    });
  }
  return [...merged.values()];
}

/** A model that an importer is putting together. */
export class Draft {
  readonly warnings: string[] = [];
  readonly #metrics = new Map<string, Metric>();
  readonly #tables = new Map<string, SemanticTable>();
  readonly #joins = new Map<string, Relationship>();
  readonly #definitions: Definitions[] = [];

  /** `dialect` chooses among the texts of a definition that has several. */
  constructor(private readonly dialect: Dialect | null = null) {}

  /** Runs `work`; if it cannot be translated, warns that `what` was left out. */
  attempt<T>(what: string, work: () => T): T | null {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      this.warnings.push(`${what} was left out: ${error.message}.`);
      return null;
    }
  }

  /** Adds one project's metrics. One that cannot be described is left out, and keeps only the reason. */
  define(
    rest: Omit<Definitions, 'metrics'>,
    imported: readonly ImportedMetric[],
  ): { model: BoundModel; metrics: Metric[] } {
    const described: Metric[] = [];
    const orReason = (name: string, work: () => MetricDefinition): MetricDefinition => {
      try {
        if (name === '') throw new ModelError('it has no name');
        return work();
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        return { kind: 'unsupported', name, reason: error.message };
      }
    };
    const defined = imported.map((metric) => ({
      ...metric,
      definition: orReason(metric.name, metric.define),
    }));
    const model = new BoundModel(
      { ...rest, metrics: defined.map(({ definition }) => definition) },
      new Database(null, this.dialect),
    );
    const metrics = defined.map(({ name, description, meta = {}, aliases = [], definition }) =>
      orReason(name, () => {
        if (definition.kind === 'unsupported') return definition;
        const advice = advise(definition, model, (warning) => this.warnings.push(warning));
        described.push({ name, description, ...this.#governanceIn(meta, name), aliases, ...advice });
        return definition;
      }),
    );
    for (const metric of metrics)
      if (metric.kind === 'unsupported')
        this.warnings.push(`The metric "${metric.name}" was left out: ${metric.reason}.`);
    this.#definitions.push({ ...rest, metrics });
    for (const metric of described)
      if (!this.#metrics.has(metric.name)) this.#metrics.set(metric.name, metric);
      else this.warnings.push(`The metric "${metric.name}" is defined again. The first definition counts.`);
    return { model, metrics: described };
  }

  /** Adds to what is known of a table. What was said first stands. */
  addTable(name: string, description: string, columns: readonly SemanticColumn[]): void {
    const [schema, table] = splitLast(name);
    if (schema === '') {
      this.warnings.push(`The columns of "${name}" were left out: its name has no schema.`);
      return;
    }
    const known = this.#tables.get(foldName(name)) ?? { schema, table, description, columns: [] };
    this.#tables.set(foldName(name), {
      ...known,
      description: known.description || description,
      columns: mergeColumns([...known.columns, ...columns]),
    });
  }

  /** A join that is declared twice, from either end, is kept once: from its many side, if that declares it. */
  addJoin(join: Pick<Relationship, 'from' | 'to' | 'type' | 'description'>, meta: JsonObject = {}): void {
    const key = joinKey(join.from, join.to);
    const added: Relationship = {
      ...join,
      type: textOf(meta.relationship_type).toLowerCase() || join.type,
      required_filter: textOf(meta.required_filter) || null,
      preferred: /^true$/i.test(textOf(meta.preferred)),
    };
    const known = this.#joins.get(key) ?? added;
    this.#joins.set(key, {
      ...(known.type === 'one_to_many' && added.type === 'many_to_one' ? added : known),
      description: known.description || added.description,
      required_filter: known.required_filter ?? added.required_filter,
      preferred: known.preferred || added.preferred,
    });
  }

  finish(): LoadedModel {
    const model = {
      metrics: [...this.#metrics.values()],
      tables: [...this.#tables.values()],
      relationships: [...this.#joins.values()],
      metric_impacts: [],
      extras: {},
      definitions: mergeDefinitions(this.#definitions),
    };
    return { model, warnings: [...new Set(this.warnings)] };
  }

  #governanceIn(meta: JsonObject, metric: string): Governance {
    let read = UNGOVERNED;
    for (const key of META_KEYS) {
      const value: Json | undefined = meta[key];
      if (value === undefined) continue;
      const file = yamlFromValue({ [key]: value }, `The meta of "${metric}" was partly left out`);
      const given = readShape(file, governance);
      if (file.faults.length > 0) this.warnings.push(...file.faults.map(formatFault));
      else read = { ...read, [key]: given[key as keyof Governance] };
    }
    return read;
  }
}
