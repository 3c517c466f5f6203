import type { JsonObject } from '../../common/json.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { sketched } from '../advice/advise.js';
import { allOf } from '../advice/metric-writer.js';
import type { BoundModel } from '../binding/bound-model.js';
import { meaningOf } from '../binding/meaning.js';
import type { JoinDefinition } from '../definitions.js';
import type { Draft } from '../importing/draft.js';
import { mapOf, textOf } from '../importing/loose.js';
import { cardinalityOf } from '../joins.js';
import { plainColumn, readFragment, textFor } from '../sql/fragment.js';
import { orNull } from '../sql/tokens.js';
import { ModelError } from '../typed/model-error.js';
import type { Cube, Cubes } from './cubes.js';
import { keywordOf } from './read-cube-file.js';
import { References } from './references.js';

const CARDINALITIES = new Map<string, JoinDefinition['type']>([
  ['', 'many_to_one'],
  ['belongs_to', 'many_to_one'],
  ['has_one', 'one_to_one'],
  ['has_many', 'one_to_many'],
]);

export type CubeJoin = JoinDefinition & { readonly on: string };

export const describeJoin = (join: JsonObject, cube: Cube): string =>
  `The join of "${cube.name}" to "${textOf(join.name)}"`;

/** Throws `ModelError`. */
export function joinOf(join: JsonObject, cube: Cube, cubes: Cubes): CubeJoin {
  const target = cubes.get(textOf(join.name));
  if (!target) throw new ModelError('there is no such cube');
  const meta = mapOf(join.meta);
  const stated = keywordOf(meta.relationship_type);
  const relationship = keywordOf(join.relationship).replace(/^(has|belongs)(?!_)/, '$1_');
  return {
    from: cube.name,
    to: target.name,
    type: stated ? cardinalityOf(stated) : (CARDINALITIES.get(relationship) ?? cardinalityOf(relationship)),
    on: new References(cube, cubes).sql(join.sql),
    label: [cube.name, target.name].sort().join(' and '),
    preferred: /^true$/i.test(textOf(meta.preferred)) || undefined,
    filter: textOf(meta.required_filter) || undefined,
  };
}

/** Also shows the join as a relationship of two tables, if it sets columns equal. */
export function addRelationship(
  join: CubeJoin,
  written: JsonObject,
  cube: Cube,
  model: BoundModel,
  draft: Draft,
): void {
  const [from, to] = [model.dataset(join.from), model.dataset(join.to)];
  const scope = { datasets: [from, to] };
  const { tree, names = [] } = orNull(() => readFragment(join.on, null)) ?? {};
  const sideOf = (node: Expr): { isNear: boolean; column: string } | null => {
    const name = names.find((each) => each.node === node);
    const meaning = name && orNull(() => meaningOf(name, scope, model));
    if (meaning?.kind === 'column')
      return { isNear: meaning.dataset === from, column: meaning.parts[0]?.name ?? '' };
    const column = meaning?.kind === 'value' && plainColumn(textFor(meaning.dimension.definition.sql, null));
    return column ? { isNear: meaning.dimension.dataset === from, column } : null;
  };
  const conditions = tree?.kind === 'logical' && tree.operator === 'AND' ? tree.operands : tree ? [tree] : [];
  // In a join of a cube to itself, {CUBE} is the near side and the cube's name is the far one.
  const startsNear = /^\W*(?:CUBE|TABLE)\b/.test(textOf(written.sql));
  const pairs = conditions.flatMap((node) => {
    const [left, right] =
      node.kind === 'binary' && node.operator === '=' ? [node.left, node.right].map(sideOf) : [];
    if (!left || !right || (from !== to && left.isNear === right.isNear)) return [];
    return [
      (from === to ? startsNear : left.isNear) ? [left.column, right.column] : [right.column, left.column],
    ];
  });
  const what = describeJoin(written, cube);
  if (pairs.length === 0) {
    draft.warnings.push(
      `${what} is not shown as a relationship: its condition, ${textOf(written.sql)}, is not an equality of columns.`,
    );
    return;
  }
  const all = [join.on, ...(to.definition.conditions ?? [])];
  const whole = (): string[] =>
    all.map(
      (sql, index) =>
        sketched(model, ({ rows }) => rows.sql(sql, { datasets: index ? [to] : [from, to], qualified: true }))
          .sql,
    );
  const rest =
    conditions.length + all.length - 1 > pairs.length ? `Join on: ${allOf(orNull(whole) ?? all)}` : '';
  if (rest)
    draft.warnings.push(
      `${what} has a condition besides its keys, which the relationship's description holds.`,
    );
  draft.addJoin(
    {
      from: { table: from.definition.table ?? from.name, columns: pairs.map(([near = '']) => near) },
      to: { table: to.definition.table ?? to.name, columns: pairs.map(([, far = '']) => far) },
      type: join.type,
      description: [textOf(written.description), rest].filter(Boolean).join(' '),
    },
    mapOf(written.meta),
  );
}
