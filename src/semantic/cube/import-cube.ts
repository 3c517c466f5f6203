import { sketched } from '../advice/advise.js';
import type { BoundModel } from '../binding/bound-model.js';
import { columnOf, Draft, type ImportedMetric } from '../importing/draft.js';
import { mapOf, mapsOf, textOf } from '../importing/loose.js';
import { findFiles, readEach } from '../importing/source-files.js';
import type { LoadedModel } from '../model.js';
import { type Cube, resolveCubes } from './cubes.js';
import { datasetOf } from './dimensions.js';
import { addRelationship, describeJoin, joinOf } from './joins.js';
import { metricOf } from './measures.js';
import { readCubeFile } from './read-cube-file.js';
import { readViews } from './views.js';

const NOT_CARRIED = ['access_policy', 'pre_aggregations', 'hierarchies'];

export async function importCube(path: string): Promise<LoadedModel> {
  const draft = new Draft();
  const found = await findFiles(path, /\.(?:ya?ml|jinja|js)$/i);
  const files = await readEach(path, found, draft.warnings, (file) => readCubeFile(file, draft.warnings));
  const [written, writtenViews] = [files.flatMap((file) => file.cubes), files.flatMap((file) => file.views)];
  // A view's own measures refer to cubes' members, and so read like those of a cube with no rows.
  const calculating = writtenViews
    .filter(({ measures }) => measures)
    .map(({ name = '', measures = [] }) => ({ name, measures }));
  const cubes = resolveCubes([...written, ...calculating], draft);
  const withRows = [...cubes.values()].filter(({ own }) => written.includes(own));
  const views = readViews(writtenViews, cubes, draft);
  const joins = withRows.flatMap((cube) =>
    cube.joins.flatMap(
      (each) =>
        draft.attempt(describeJoin(each, cube), () => ({ cube, each, join: joinOf(each, cube, cubes) })) ??
        [],
    ),
  );
  const metrics = [...cubes.values()].flatMap((cube) =>
    Array.from(cube.measures, ([member, measure]): ImportedMetric => {
      const name = cube.metricName(member);
      return {
        name,
        description: textOf(measure.description) || textOf(measure.title),
        meta: mapOf(measure.meta),
        aliases: [`${cube.name}.${member}`, ...(views.aliases.get(name) ?? [])].filter(
          (alias) => alias !== name,
        ),
        define: () => metricOf(measure, cube, cubes),
      };
    }),
  );
  const datasets = withRows.map((cube) => datasetOf(cube, cubes));
  const { model } = draft.define(
    {
      naming: 'datasets',
      datasets,
      joins: joins.map(({ join }) => join),
      views: views.definitions,
      time_spines: [],
    },
    metrics,
  );
  for (const cube of withRows) addTable(cube, model, draft);
  for (const { cube, each, join } of joins)
    draft.attempt(describeJoin(each, cube), () => addRelationship(join, each, cube, model, draft));
  for (const definition of [...written, ...writtenViews]) {
    const lost = NOT_CARRIED.filter((key) => definition[key]);
    if (lost.length > 0)
      draft.warnings.push(`The ${lost.join(' and ')} of "${textOf(definition.name)}" were left out.`);
  }
  return draft.finish();
}

function addTable(cube: Cube, model: BoundModel, draft: Draft): void {
  const stored = mapsOf(cube.own.columns).map(({ name, type, description }) =>
    columnOf(textOf(name), textOf(name), textOf(type), textOf(description)),
  );
  const dimensions = model.dataset(cube.name).dimensions.flatMap(
    (dimension) =>
      draft.attempt(`The dimension "${cube.name}.${dimension.name}"`, () => {
        const { name, description } = dimension;
        const type = textOf(cube.dimensions.get(name)?.type);
        const { sql, sketch } = sketched(model, ({ rows }) => rows.dimension(dimension));
        const column = columnOf(name, sql, type, description);
        return type === 'switch' || sketch.tables.size > 1 ? { ...column, name, expression: sql } : column;
      }) ?? [],
  );
  if (!cube.rows?.table)
    draft.warnings.push(
      `The cube "${cube.name}" is not one table's rows, so it is not described as a table.`,
    );
  else draft.addTable(cube.rows.table, textOf(cube.own.description), [...stored, ...dimensions]);
}
