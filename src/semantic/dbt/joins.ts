import type { JsonObject } from '../../common/json.js';
import type { Draft } from '../importing/draft.js';
import { mapOf, mapsOf, membersOf, textOf, textsOf } from '../importing/loose.js';
import type { JoinEnd } from '../model.js';
import { splitLast, tableNameOf } from '../names.js';
import { plainColumn } from '../sql/fragment.js';
import { ModelError } from '../typed/model-error.js';
import { type DbtProject, expressionOf, metaOf, tableOfNode } from './project.js';

// dbt's own test, and those of the packages dbt_utils and dbt_constraints.
const JOIN_TEST = /^(?:relationships|relationships_where|foreign_key)$/;

/** Tests come first, since they carry the team's own description and `meta`. */
export function addJoins(project: DbtProject, draft: Draft): void {
  for (const node of project.nodes.values()) {
    if (JOIN_TEST.test(textOf(mapOf(node.test_metadata).name))) addTest(node, project, draft);
    else addForeignKeys(node, project, draft);
  }
  addEntityJoins(project, draft);
}

function endOf(table: string | null, expressions: readonly string[]): JoinEnd {
  if (!table) throw new ModelError('one end is not a table that the manifest holds');
  const columns = expressions.flatMap((expression) => plainColumn(expression) ?? []);
  if (columns.length === 0 || columns.length < expressions.length)
    throw new ModelError(`its key on ${table}, "${expressions.join(', ')}", is not a column`);
  return { table, columns };
}

function pairedEnds(from: JoinEnd, to: JoinEnd): { from: JoinEnd; to: JoinEnd } {
  if (from.columns.length !== to.columns.length) throw new ModelError('its columns do not pair up');
  return { from, to };
}

function addTest(test: JsonObject, project: DbtProject, draft: Draft): void {
  const kwargs = mapOf(mapOf(test.test_metadata).kwargs);
  const given = { ...kwargs, ...mapOf(kwargs.arguments) };
  const { model, from_condition, to_condition } = given;
  const to = given.to ?? given.pk_table_name;
  const columns = textsOf(
    given.fk_column_names ?? given.fk_column_name ?? given.column_name ?? test.column_name,
  );
  const fields = textsOf(given.field ?? given.pk_column_names ?? given.pk_column_name);
  const child = project.nodes.get(textOf(test.attached_node)) ?? project.referredTo(textOf(model));
  const dependencies = textsOf(mapOf(test.depends_on).nodes).map((id) => project.nodes.get(id));
  const other = dependencies.findIndex((node) => node !== child);
  const parent = project.referredTo(textOf(to)) ?? (other < 0 && !to ? child : dependencies[other]);
  draft.attempt(`The join of the test "${textOf(test.name)}"`, () => {
    const ends = pairedEnds(endOf(tableOfNode(child), columns), endOf(tableOfNode(parent), fields));
    const conditions = [mapOf(test.config).where, from_condition, to_condition].flatMap(textsOf);
    const limit = conditions.length > 0 ? `It is tested only where ${conditions.join(' and ')}.` : '';
    const description = [textOf(test.description), limit].filter(Boolean).join(' ');
    draft.addJoin({ ...ends, type: 'many_to_one', description }, metaOf(test));
  });
}

function addForeignKeys(node: JsonObject, project: DbtProject, draft: Draft): void {
  const onColumns = membersOf(node.columns).flatMap(({ name = '', constraints }) =>
    mapsOf(constraints).map((constraint): JsonObject => ({ ...constraint, columns: [name] })),
  );
  for (const constraint of [...mapsOf(node.constraints), ...onColumns]) {
    if (constraint.type !== 'foreign_key') continue;
    draft.attempt(`A foreign key of "${textOf(node.name)}"`, () => {
      // Before dbt 1.9 the target was written as an expression: `schema.table (column)`.
      const [, named, listed] = /^(.+)\(([^()]+)\)$/s.exec(textOf(constraint.expression)) ?? [];
      const target = tableNamed(textOf(constraint.to ?? named), project);
      const ends = pairedEnds(
        endOf(tableOfNode(node), textsOf(constraint.columns)),
        endOf(target, textsOf(constraint.to ? constraint.to_columns : listed?.split(','))),
      );
      draft.addJoin({ ...ends, type: 'many_to_one', description: '' });
    });
  }
}

/** A compiled manifest holds the table's name in place of the `ref`. */
function tableNamed(text: string, project: DbtProject): string | null {
  if (text.includes('(')) return tableOfNode(project.referredTo(text));
  const table = tableNameOf(text);
  const isWhole = table.includes('.') && !text.includes('{{');
  return isWhole ? table : tableOfNode(project.referredTo(`ref('${splitLast(table)[1]}')`));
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
