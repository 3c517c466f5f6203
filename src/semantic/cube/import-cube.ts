import type { JsonObject } from '../../common/json.js';
import { groupBy } from '../collections.js';
import { allOf } from '../importing/aggregate.js';
import { columnOf, Draft } from '../importing/draft.js';
import { Formula, writeFormula } from '../importing/formula.js';
import { identityIn } from '../importing/identity.js';
import { itemsOf, mapOf, mapsOf, textOf } from '../importing/loose.js';
import { findFiles, readEach } from '../importing/source-files.js';
import type { Decomposition, LoadedModel } from '../model.js';
import { tidy } from '../sql-text.js';
import { withoutFilterParams } from './cube-rows.js';
import { type Cube, type Cubes, REFERENCES, resolveCubes, resolveReference } from './cubes.js';
import { joinKeys } from './join-keys.js';
import { MemberWriter } from './member-writer.js';
import { readCubeFile, snakeCase } from './read-cube-file.js';
import { stagesOf } from './stages.js';
import { viewNames } from './views.js';

const CARDINALITIES = new Map([
  ['has_one', 'one_to_one'],
  ['one_to_one', 'one_to_one'],
  ['has_many', 'one_to_many'],
  ['one_to_many', 'one_to_many'],
]);

const NOT_CARRIED = ['access_policy', 'pre_aggregations', 'hierarchies'];

type NameOf = (cube: Cube, measure: string) => string;

export async function importCube(path: string): Promise<LoadedModel> {
  const draft = new Draft();
  const found = await findFiles(path, /\.(?:ya?ml|jinja|js)$/i);
  const files = await readEach(path, found, draft.warnings, (file) => readCubeFile(file, draft.warnings));
  const cubes = resolveCubes(
    files.flatMap((file) => file.cubes),
    draft,
  );
  const views = files.flatMap((file) => file.views);
  // A view's own measures refer to cubes' members, and so read like those of a cube with no table.
  const withViews = new Map([
    ...resolveCubes(
      views.filter(({ measures }) => measures),
      draft,
    ),
    ...cubes,
  ]);
  addMetrics(withViews, viewNames(views, cubes, draft), draft);
  for (const cube of cubes.values()) {
    addTable(cube, cubes, draft);
    for (const join of cube.joins) addJoin(join, cube, cubes, draft);
  }
  for (const definition of [...files.flatMap((file) => file.cubes), ...views]) {
    const lost = NOT_CARRIED.filter((key) => definition[key]);
    if (lost.length > 0)
      draft.warnings.push(`The ${lost.join(' and ')} of "${textOf(definition.name)}" were left out.`);
  }
  return draft.finish();
}

function addMetrics(cubes: Cubes, inViews: ReadonlyMap<string, string[]>, draft: Draft): void {
  const owners = groupBy(cubes.values(), ({ measures }) => measures.keys());
  const nameOf: NameOf = (cube, measure) =>
    owners.get(measure)?.length === 1 ? measure : `${cube.name}.${measure}`;
  for (const cube of cubes.values())
    for (const [member, measure] of cube.measures) {
      const [name, fullName] = [nameOf(cube, member), `${cube.name}.${member}`];
      draft.addMetric(
        draft.translate({
          name,
          description: textOf(measure.description) || textOf(measure.title),
          meta: mapOf(measure.meta),
          write: (formula) => new MemberWriter(cubes, formula).member(cube, member),
          rest: (formula) => ({
            filters: new MemberWriter(cubes, formula).filters(cube, measure),
            aliases: [fullName, ...(inViews.get(fullName) ?? [])].filter((alias) => alias !== name),
            decompositions: decompositionsOf(measure, cube, cubes, nameOf),
          }),
        }),
      );
    }
}

function decompositionsOf(measure: JsonObject, cube: Cube, cubes: Cubes, nameOf: NameOf): Decomposition[] {
  if (
    snakeCase(textOf(measure.type)) !== 'number' ||
    itemsOf(measure.filters).length > 0 ||
    stagesOf(measure).length > 0
  )
    return [];
  const operands = new Map<string, string>();
  const sql = withoutFilterParams(tidy(textOf(measure.sql))).replace(
    REFERENCES,
    (whole, text: string | undefined, dot: string) => {
      const found = text === undefined || dot ? null : resolveReference(text, cube, cubes);
      if (!found?.member || !found.cube.measures.has(found.member)) return whole;
      const slot = `operand${operands.size}`;
      operands.set(slot, nameOf(found.cube, found.member));
      return slot;
    },
  );
  const identity = identityIn(sql, (slot) => operands.get(slot));
  return identity ? [identity] : [];
}

function addTable(cube: Cube, cubes: Cubes, draft: Draft): void {
  if (!cube.table) {
    draft.warnings.push(
      `The cube "${cube.name}" is a query, not a table, so its dimensions were left out. Its metrics' notes hold the query, and its joins use the cube's name.`,
    );
    return;
  }
  const stored = mapsOf(cube.own.columns).map(({ name, type, description }) =>
    columnOf(textOf(name), textOf(name), textOf(type), textOf(description)),
  );
  const dimensions = [...cube.dimensions].flatMap(
    ([name, { type, description }]) =>
      draft.attempt(`The dimension "${cube.name}.${name}"`, () => {
        const { sql } = writeFormula((formula) => new MemberWriter(cubes, formula).member(cube, name));
        const column = columnOf(name, sql, textOf(type), textOf(description));
        const isElsewhere = type === 'switch' || (!column.expression && sql.includes('.'));
        return isElsewhere ? { ...column, name, expression: sql } : column;
      }) ?? [],
  );
  draft.addTable(cube.table, textOf(cube.own.description), [...stored, ...dimensions]);
}

function addJoin(join: JsonObject, cube: Cube, cubes: Cubes, draft: Draft): void {
  const what = `The join of "${cube.name}" to "${textOf(join.name)}"`;
  draft.attempt(what, () => {
    const { target, pairs, others } = joinKeys(join, cube, cubes);
    const writer = new MemberWriter(cubes, new Formula(true));
    const conditions = [
      ...others.map((condition) => writer.sql(cube, condition)),
      ...target.conditions.map((condition) => writer.sql(target, condition)),
    ];
    const rest = conditions.length > 0 ? `Also join on: ${allOf(conditions)}` : '';
    if (rest)
      draft.warnings.push(`${what} has a condition besides its keys, which only its description holds.`);
    draft.addJoin(
      {
        from: { table: cube.table ?? cube.name, columns: pairs.map(([near]) => near) },
        to: { table: target.table ?? target.name, columns: pairs.map(([, far]) => far) },
        type:
          CARDINALITIES.get(snakeCase(textOf(join.relationship)).replace(/^has(?!_)/, 'has_')) ??
          'many_to_one',
        description: [textOf(join.description), rest].filter(Boolean).join(' '),
      },
      mapOf(join.meta),
    );
  });
}
