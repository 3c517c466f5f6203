import { uniqueBy } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import type { DatasetDefinition, Definitions, DimensionDefinition, JoinDefinition } from '../definitions.js';
import { mapOf, mapsOf, textOf } from '../importing/loose.js';
import { foldName, tableNameOf } from '../names.js';
import { type Grain, isGrain } from '../typed/time.js';
import { type DbtModel, type DbtProject, expressionOf, metaOf, tableOfRelation } from './project.js';

const typeOf = ({ type }: JsonObject): string => textOf(type).toLowerCase();
const isUnique = (entity: JsonObject): boolean => /^(?:primary|unique)$/.test(typeOf(entity));
const partitionsOf = ({ dimensions }: DbtModel): [string, JsonObject][] =>
  [...dimensions].filter(([, { is_partition }]) => is_partition === true);

function grainIn(value: JsonObject[string] | undefined): Grain | undefined {
  const grain = textOf(value).toLowerCase();
  return isGrain(grain) ? grain : undefined;
}

function validityOf({ dimensions }: DbtModel): DatasetDefinition['validity'] {
  const [start, end] = ['is_start', 'is_end'].map(
    (key) =>
      [...dimensions].find(
        ([, { type_params }]) => mapOf(mapOf(type_params).validity_params)[key] === true,
      )?.[0],
  );
  return start && end ? { start, end } : undefined;
}

export function datasetOf(model: DbtModel): DatasetDefinition {
  const { name, table, keys, entities, dimensions, timeDimension } = model;
  const element = (
    kind: DimensionDefinition['kind'],
    name: string,
    each: JsonObject,
  ): DimensionDefinition => ({
    name,
    kind,
    sql: expressionOf(each),
    partition: each.is_partition === true || undefined,
    description: textOf(each.description) || undefined,
    grain: grainIn(mapOf(each.type_params).time_granularity),
  });
  const isTime = (name: string, each: JsonObject): boolean =>
    typeOf(each) === 'time' || name === foldName(timeDimension);
  const validity = validityOf(model);
  const listed = [...entities.values()];
  const identity = listed.find((each) => typeOf(each) === 'primary') ?? listed.find(isUnique);
  // A partitioned model has a row for each entity in each partition.
  const key = identity && !validity ? [identity, ...partitionsOf(model).map(([, each]) => each)] : [];
  return {
    name,
    table,
    entities: [...keys],
    key: key.map(expressionOf),
    validity,
    dimensions: [
      ...Array.from(entities, ([name, each]) => element('entity', name, each)),
      ...Array.from(dimensions, ([name, each]) =>
        element(isTime(name, each) ? 'time' : 'categorical', name, each),
      ),
    ],
  };
}

/** From each model to every other that one of its entities identifies. */
export function entityJoins(project: DbtProject): JoinDefinition[] {
  return [...project.models.values()].flatMap((model) =>
    [...model.entities].flatMap(([label, entity]) =>
      project.modelsKeyedBy(label).flatMap((target): JoinDefinition[] => {
        const key = target.entities.get(label);
        if (!key || target === model) return [];
        const shared = partitionsOf(model).filter(
          ([name]) => target.dimensions.get(name)?.is_partition === true,
        );
        const isWhole = (each: DbtModel): boolean => partitionsOf(each).length === shared.length;
        // A natural key repeats, but only one version of its row is valid at a time.
        const identifies = isUnique(key) || validityOf(target) !== undefined;
        const unmatched = partitionsOf(target)
          .map(([name]) => name)
          .filter((name) => !shared.some(([other]) => other === name));
        const far = identifies && isWhole(target) ? 'one' : 'many';
        const near = isUnique(entity) && !validityOf(model) && isWhole(model) ? 'one' : 'many';
        const pairs = [[entity, key], ...shared.map(([name, each]) => [each, target.dimensions.get(name)])];
        return [
          {
            from: model.name,
            to: target.name,
            type: `${near}_to_${far}`,
            on: pairs.map(([ours = {}, theirs = {}]) => [expressionOf(ours), expressionOf(theirs)]),
            label,
            unmatched: identifies && unmatched.length > 0 ? unmatched : undefined,
            filter: textOf(metaOf(entity).required_filter) || undefined,
          },
        ];
      }),
    ),
  );
}

export function timeSpinesOf({ configurations }: DbtProject): Definitions['time_spines'] {
  const spines = configurations.flatMap(({ time_spines, time_spine_table_configurations }) => [
    ...mapsOf(time_spines).map(({ node_relation, primary_column, custom_granularities }) => ({
      table: tableOfRelation(mapOf(node_relation)),
      column: textOf(mapOf(primary_column).name),
      grain: grainIn(mapOf(primary_column).time_granularity) ?? 'day',
      custom_grains: mapsOf(custom_granularities).map(({ name, column_name }) => ({
        name: foldName(textOf(name)),
        column: textOf(column_name) || textOf(name),
      })),
    })),
    ...mapsOf(time_spine_table_configurations).map(({ location, column_name, grain }) => ({
      table: tableNameOf(textOf(location)),
      column: textOf(column_name),
      grain: grainIn(grain) ?? 'day',
      custom_grains: [],
    })),
  ]);
  return uniqueBy(spines, ({ grain }) => grain);
}
