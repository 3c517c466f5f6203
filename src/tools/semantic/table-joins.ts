import { groupBy } from '../../common/collections.js';
import type { Access } from '../../policy/access.js';
import { type JoinEdge, JoinGraph } from '../../semantic/graph/join-graph.js';
import type { JoinEnd, Relationship } from '../../semantic/model.js';
import { foldName } from '../../semantic/names.js';
import { fullName, isUniqueOn } from '../../sql/catalog.js';
import { visibleForeignKeys } from '../reads/foreign-keys.js';
import type { SemanticView } from './semantic-view.js';

export interface TableJoin extends JoinEdge {
  readonly relationship: Relationship;
}

/** The joins that one caller may use: the model's, and the foreign keys that the model does not repeat. */
export class TableJoins {
  readonly graph: JoinGraph<TableJoin>;
  readonly #byTable: ReadonlyMap<string, TableJoin[]>;

  constructor(
    private readonly view: SemanticView,
    access: Access,
  ) {
    const declared = view.relationships.map((relationship) => this.#joinOf(relationship));
    const known = new Set(declared.map(identityOf));
    const found = foreignKeyRelationships(access)
      .map((relationship) => this.#joinOf(relationship))
      .filter((join) => !known.has(identityOf(join)));
    const joins = [...declared, ...found].sort((a, b) => Number(b.preferred) - Number(a.preferred));
    this.#byTable = groupBy(joins, ({ from, to }) => [from, to]);
    this.graph = new JoinGraph(joins);
  }

  /** Every spelling of one table gives the same node. */
  nodeOf(written: string): string {
    const [table, another] = this.view.sight.tablesNamed(written);
    return table && !another ? fullName(table) : written;
  }

  /** The joins with `table` at either end, preferred ones first. */
  of(table: string): readonly TableJoin[] {
    return this.#byTable.get(this.nodeOf(table)) ?? [];
  }

  #joinOf(relationship: Relationship): TableJoin {
    const { from, to, type, preferred } = relationship;
    return {
      from: this.nodeOf(from.table),
      to: this.nodeOf(to.table),
      fromMany: !type.startsWith('one_to_'),
      toMany: type.endsWith('_to_many'),
      preferred,
      relationship,
    };
  }
}

function foreignKeyRelationships(access: Access): Relationship[] {
  return access.tables.flatMap((name) => {
    const table = access.stored(name);
    if (!table || access.isPartOfReadable(table)) return [];
    return visibleForeignKeys(access, table).map(({ columns, references, referencedColumns }) => ({
      from: { table: fullName(table), columns },
      to: { table: fullName(references), columns: referencedColumns },
      type: isUniqueOn(table, columns) ? 'one_to_one' : 'many_to_one',
      description: '',
      required_filter: null,
      preferred: false,
    }));
  });
}

/** The same whichever way round a join is declared. */
function identityOf({ from, to, relationship }: TableJoin): string {
  const columnsOf = (node: string, { columns }: JoinEnd): string[] =>
    columns.map((column) => `${node}.${foldName(column)}`);
  return JSON.stringify([...columnsOf(from, relationship.from), ...columnsOf(to, relationship.to)].sort());
}
