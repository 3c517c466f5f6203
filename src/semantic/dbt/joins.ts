import type { JsonObject } from '../../common/json.js';
import type { Draft } from '../importing/draft.js';
import { Untranslatable } from '../importing/formula.js';
import { mapOf, mapsOf, membersOf, textOf, textsOf } from '../importing/loose.js';
import type { JoinEnd } from '../model.js';
import { plainColumn, tableNameOf } from '../sql-text.js';
import { type DbtProject, expressionOf, metaOf, tableOfNode } from './project.js';

/** Tests come first, since they carry the team's own description and `meta`. */
export function addJoins(project: DbtProject, draft: Draft): void {
  for (const node of project.nodes.values()) {
    if (mapOf(node.test_metadata).name === 'relationships') addTest(node, project, draft);
    else addForeignKeys(node, project, draft);
  }
  addEntityJoins(project, draft);
}

function endOf(table: string | null, expressions: readonly string[]): JoinEnd {
  if (!table) throw new Untranslatable('one end is not a table that the manifest holds');
  const columns = expressions.flatMap((expression) => plainColumn(expression) ?? []);
  if (columns.length === 0 || columns.length < expressions.length)
    throw new Untranslatable(`its key on ${table}, "${expressions.join(', ')}", is not a column`);
  return { table, columns };
}

function addTest(test: JsonObject, project: DbtProject, draft: Draft): void {
  const kwargs = mapOf(mapOf(test.test_metadata).kwargs);
  const { to, field, column_name = test.column_name, model } = { ...kwargs, ...mapOf(kwargs.arguments) };
  const child = project.nodes.get(textOf(test.attached_node)) ?? project.referredTo(textOf(model));
  const dependencies = textsOf(mapOf(test.depends_on).nodes).map((id) => project.nodes.get(id));
  const other = dependencies.findIndex((node) => node !== child);
  const parent = project.referredTo(textOf(to)) ?? (other < 0 && !to ? child : dependencies[other]);
  draft.attempt(`The join of the test "${textOf(test.name)}"`, () => {
    const ends = {
      from: endOf(tableOfNode(child), [textOf(column_name)]),
      to: endOf(tableOfNode(parent), [textOf(field)]),
    };
    draft.addJoin({ ...ends, type: 'many_to_one', description: textOf(test.description) }, metaOf(test));
  });
}

function addForeignKeys(node: JsonObject, project: DbtProject, draft: Draft): void {
  const onColumns = membersOf(node.columns).flatMap(({ name = '', constraints }) =>
    mapsOf(constraints).map((constraint): JsonObject => ({ ...constraint, columns: [name] })),
  );
  for (const { type, to, columns, to_columns } of [...mapsOf(node.constraints), ...onColumns]) {
    if (type !== 'foreign_key') continue;
    draft.attempt(`A foreign key of "${textOf(node.name)}"`, () => {
      // A compiled manifest holds the table's name in place of the `ref`.
      const target = textOf(to).includes('(')
        ? tableOfNode(project.referredTo(textOf(to)))
        : tableNameOf(textOf(to));
      const ends = {
        from: endOf(tableOfNode(node), textsOf(columns)),
        to: endOf(target, textsOf(to_columns)),
      };
      if (ends.from.columns.length !== ends.to.columns.length)
        throw new Untranslatable('its columns do not pair up');
      draft.addJoin({ ...ends, type: 'many_to_one', description: '' });
    });
  }
}

function addEntityJoins(project: DbtProject, draft: Draft): void {
  // A natural key repeats: once for each version of its row.
  const side = ({ type }: JsonObject): string =>
    /^(?:primary|unique)$/i.test(textOf(type)) ? 'one' : 'many';
  for (const model of project.models.values())
    for (const [name, entity] of model.entities)
      for (const target of project.modelsKeyedBy(name)) {
        const key = target.entities.get(name);
        if (!key || (target.table === model.table && expressionOf(key) === expressionOf(entity))) continue;
        draft.attempt(`The join of "${model.name}" to "${target.name}" on the entity "${name}"`, () =>
          draft.addJoin(
            {
              from: endOf(model.table, [expressionOf(entity)]),
              to: endOf(target.table, [expressionOf(key)]),
              type: `${side(entity)}_to_${side(key)}`,
              description:
                side(key) === 'many'
                  ? `${target.table} keeps history: also match its period of validity.`
                  : '',
            },
            metaOf(entity),
          ),
        );
      }
}
