import type { JsonObject } from '../../common/json.js';
import type { JoinDefinition } from '../definitions.js';
import { mapOf, textOf, textsOf } from '../importing/loose.js';
import type { JoinEnd, Relationship } from '../model.js';
import { foldName } from '../names.js';
import { plainColumn } from '../sql/fragment.js';
import { mentionsIn } from '../sql/mentions.js';
import type { Cardinality } from '../typed/dataset.js';
import { ModelError } from '../typed/model-error.js';
import { type Dataset, type Datasets, keySql, keysOf } from './datasets.js';

interface Side {
  readonly dataset: Dataset;
  readonly names: readonly string[];
}

const storedName = ({ fields }: Dataset, name: string): string =>
  plainColumn(fields.get(foldName(name)) ?? name) ?? name;

function sidesOf(join: JsonObject, datasets: Datasets): { from: Side; to: Side; type: Cardinality } {
  const side = (key: 'from' | 'to'): Side & { count: 'one' | 'many' } => {
    const dataset = datasets.get(foldName(textOf(join[key])));
    if (!dataset) throw new ModelError(`"${textOf(join[key])}" is not a dataset`);
    const names = textsOf(join[`${key}_columns`]);
    const keys = keysOf(dataset);
    const given = new Set(names.map((name) => foldName(storedName(dataset, name))));
    // The format says that `to` is the one side, which stands unless its keys say otherwise.
    const isUnique =
      keys.length === 0
        ? key === 'to'
        : keys.some((each) => each.every((name) => given.has(foldName(storedName(dataset, name)))));
    return { dataset, names, count: isUnique ? 'one' : 'many' };
  };
  const [from, to] = [side('from'), side('to')];
  if (from.names.length === 0 || from.names.length !== to.names.length)
    throw new ModelError('its from_columns and to_columns do not pair up');
  return { from, to, type: `${from.count}_to_${to.count}` };
}

/** Throws `ModelError`, as does `relationshipOf`. */
export function joinOf(
  join: JsonObject,
  datasets: Datasets,
  nameOf: (dataset: Dataset) => string,
): JoinDefinition {
  const { from, to, type } = sidesOf(join, datasets);
  return {
    from: nameOf(from.dataset),
    to: nameOf(to.dataset),
    type,
    on: from.names.map((name, index) => [
      keySql(from.dataset, name),
      keySql(to.dataset, to.names[index] ?? ''),
    ]),
    label: from.names.map((name) => `${from.dataset.name}.${name}`).join(', '),
  };
}

/** The join between two tables' stored columns. */
export function relationshipOf(join: JsonObject, datasets: Datasets): Relationship {
  const { from, to, type } = sidesOf(join, datasets);
  return {
    from: endOf(from),
    to: endOf(to),
    type,
    description: textOf(mapOf(join.ai_context).instructions ?? join.ai_context),
    required_filter: null,
    preferred: false,
  };
}

function endOf({ dataset, names }: Side): JoinEnd {
  if (!dataset.table) throw new ModelError(`"${dataset.name}" is not a dataset with a table`);
  for (const name of names) {
    const sql = dataset.fields.get(foldName(name));
    const isStored =
      !sql ||
      plainColumn(sql) ||
      mentionsIn(sql).names.some((parts) => foldName(parts.at(-1) ?? '') === foldName(name));
    if (!isStored) throw new ModelError(`its key ${dataset.name}.${name} is not a column but ${sql}`);
  }
  return { table: dataset.table, columns: names.map((name) => storedName(dataset, name)) };
}
