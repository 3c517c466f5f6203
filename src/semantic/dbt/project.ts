import { groupBy, uniqueBy } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import { byName, mapOf, mapsOf, membersOf, textOf } from '../importing/loose.js';
import { foldName, tableNameOf } from '../names.js';
import { withoutComments } from '../sql/tokens.js';

/** One of dbt's semantic models: a table with its entities, dimensions and measures. */
export interface DbtModel {
  readonly name: string;
  readonly table: string;
  readonly description: string;
  /** The dimension that `metric_time` stands for, unless a measure names another. */
  readonly timeDimension: string;
  /** The entities that identify its rows, so that its dimensions are reached through them. */
  readonly keys: readonly string[];
  readonly entities: ReadonlyMap<string, JsonObject>;
  readonly dimensions: ReadonlyMap<string, JsonObject>;
  readonly measures: ReadonlyMap<string, JsonObject>;
}

/** What the manifests in one folder say together. */
export class DbtProject {
  readonly models: ReadonlyMap<string, DbtModel>;
  readonly metrics: ReadonlyMap<string, JsonObject>;
  /** Models, seeds, snapshots, tests and sources, by id. */
  readonly nodes: ReadonlyMap<string, JsonObject>;
  readonly savedQueries: readonly string[];
  readonly configurations: readonly JsonObject[];
  readonly #byKey: ReadonlyMap<string, DbtModel[]>;
  readonly #byMeasure: ReadonlyMap<string, DbtModel[]>;
  readonly #byRef: ReadonlyMap<string, JsonObject[]>;

  constructor(manifests: readonly JsonObject[]) {
    const all = (key: string): JsonObject[] =>
      uniqueBy(
        manifests.flatMap((manifest) => membersOf(manifest[key])),
        ({ name }) => textOf(name),
      );
    const models = all('semantic_models').map(readModel);
    this.models = new Map(models.map((model) => [model.name, model]));
    this.metrics = byName(
      uniqueBy([...all('metrics'), ...models.flatMap(impliedMetrics)], ({ name }) => textOf(name)),
    );
    this.savedQueries = [...byName(all('saved_queries')).keys()];
    this.configurations = manifests.map(({ project_configuration }) => mapOf(project_configuration));
    this.nodes = new Map(
      manifests
        .flatMap(({ nodes, sources }) => Object.entries({ ...mapOf(nodes), ...mapOf(sources) }))
        .map(([id, node]) => [id, mapOf(node)]),
    );
    this.#byKey = groupBy(models, ({ keys }) => keys);
    this.#byMeasure = groupBy(models, ({ measures }) => measures.keys());
    this.#byRef = groupBy(this.nodes.values(), ({ resource_type, source_name, name }) =>
      resource_type === 'test' ? [] : [source_name ? `${source_name}.${name}` : textOf(name)],
    );
  }

  modelsKeyedBy(entity: string): readonly DbtModel[] {
    return this.#byKey.get(entity) ?? [];
  }

  modelWithMeasure(measure: string): DbtModel | undefined {
    return this.#byMeasure.get(measure)?.[0];
  }

  /** The node that the `ref(…)` or `source(…)` in `text` names. */
  referredTo(text: string): JsonObject | undefined {
    const [, kind, first, second] =
      /\b(ref|source)\(\s*['"]([^'"]+)['"](?:\s*,\s*['"]([^'"]+)['"])?/.exec(text) ?? [];
    const nodes = this.#byRef.get(kind === 'source' ? `${first}.${second}` : (second ?? first ?? '')) ?? [];
    const wanted = /\bv(?:ersion)?\s*=\s*['"]?([\w.]+)/.exec(text)?.[1];
    return (
      nodes.find(({ version, latest_version }) => textOf(version) === (wanted ?? textOf(latest_version))) ??
      nodes[0]
    );
  }
}

/** Null for a node that the database does not hold. */
export function tableOfNode(node: JsonObject | undefined): string | null {
  if (!node || node.resource_type === 'test' || mapOf(node.config).materialized === 'ephemeral') return null;
  return [textOf(node.schema), textOf(node.alias) || textOf(node.identifier) || textOf(node.name)]
    .filter(Boolean)
    .join('.');
}

export const tableOfRelation = ({ schema_name, alias, relation_name }: JsonObject): string =>
  tableNameOf(schema_name && alias ? `${schema_name}.${alias}` : textOf(relation_name ?? alias));

/** The SQL of an entity, dimension or measure. */
export const expressionOf = (element: JsonObject): string =>
  withoutComments(textOf(element.expr)) || textOf(element.name);

export const metaOf = (node: JsonObject): JsonObject => ({
  ...mapOf(node.meta),
  ...mapOf(mapOf(node.config).meta),
});

/** Not every writer of manifests turns `create_metric` into the metric itself. */
const impliedMetrics = ({ measures }: DbtModel): JsonObject[] =>
  [...measures]
    .filter(([, { create_metric }]) => create_metric === true)
    .map(([name, measure]) => ({ ...measure, type: 'simple', type_params: { measure: name } }));

/** Entities or dimensions by name, which MetricFlow matches in any case. */
class Elements extends Map<string, JsonObject> {
  constructor(elements: readonly JsonObject[]) {
    super(elements.map((element) => [foldName(textOf(element.name)), element]));
  }

  override get(name: string): JsonObject | undefined {
    return super.get(foldName(name));
  }
}

function readModel(model: JsonObject): DbtModel {
  const entities = mapsOf(model.entities);
  const keys = entities
    .filter(({ type }) => textOf(type).toLowerCase() !== 'foreign')
    .map(({ name }) => textOf(name));
  return {
    name: textOf(model.name),
    table: tableOfRelation(mapOf(model.node_relation)) || textOf(model.name),
    description: textOf(model.description),
    timeDimension: textOf(mapOf(model.defaults).agg_time_dimension),
    keys: [...keys, textOf(model.primary_entity)].filter(Boolean).map(foldName),
    entities: new Elements(entities),
    dimensions: new Elements(mapsOf(model.dimensions)),
    measures: byName(mapsOf(model.measures)),
  };
}
