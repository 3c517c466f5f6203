import { NONE, Template } from '../build.js';
import type { Cte, Identifier } from '../tree.js';
import { columnNames, nameOrString } from './alias.js';
import type { Cursor } from './cursor.js';
import { primary } from './primary.js';
import { atSubquery, parenthesizedQuery } from './query.js';

export function parseCte(p: Cursor): Cte {
  const name = p.grammar.queries.stringsNameCtes ? nameOrString(p) : p.name();
  const omitsAs = p.grammar.queries.cteMayOmitAs && atSubquery(p);
  const columns = p.at('(') && !omitsAs ? columnNames(p) : NONE;
  const usingKey = p.grammar.queries.cteHasUsingKey && p.acceptPair('USING', 'KEY') ? columnNames(p) : NONE;
  if (!omitsAs) p.expect('AS');
  const materialized = p.accept('MATERIALIZED') ? true : p.acceptPair('NOT', 'MATERIALIZED') ? false : null;
  const query = parenthesizedQuery(p);
  const { start } = p.token;
  const addedColumns: Identifier[] = [];
  const clause = p.at('SEARCH') || p.at('CYCLE') ? searchAndCycle(p, addedColumns) : null;
  return {
    name,
    columns,
    materialized,
    query,
    usingKey,
    searchAndCycle: clause?.build('clause', start) ?? null,
    addedColumns,
  };
}

function searchAndCycle(p: Cursor, added: Identifier[]): Template {
  const clause = new Template();
  const ownColumns = (): string => p.list(() => p.quote(p.name())).join(', ');
  const addedColumn = (after: string): string => {
    p.expect(after);
    const name = p.name();
    added.push(name);
    return ` ${after} ${p.quote(name)}`;
  };
  if (p.accept('SEARCH')) {
    clause.text(
      ` SEARCH ${p.expectAny('DEPTH', 'BREADTH')} ${p.expectAny('FIRST')} ${p.expectAny('BY')} ${ownColumns()}${addedColumn('SET')}`,
    );
  }
  if (p.accept('CYCLE')) {
    clause.text(` CYCLE ${ownColumns()}`);
    if (p.grammar.queries.cycleTakesRestrict) return clause.text(` ${p.expectAny('RESTRICT')}`);
    clause.text(addedColumn('SET'));
    if (p.accept('TO'))
      clause
        .text(' TO ')
        .operand(primary(p))
        .text(` ${p.expectAny('DEFAULT')} `)
        .operand(primary(p));
    clause.text(addedColumn('USING'));
  }
  return clause;
}
