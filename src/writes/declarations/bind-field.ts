import type { DeclaredStep, FieldSource, WriteField } from '../../contract/declared-write.js';
import { type CatalogColumn, type CatalogTable, fullName, type TypeFamily } from '../../sql/catalog.js';
import { specOf } from '../values/column-spec.js';
import { bindRule } from './bind-rule.js';
import { type BoundField, type BoundSource, mayRead, sameTable } from './bound-write.js';
import type { CatalogNames } from './catalog-names.js';

const UNMATCHABLE: readonly TypeFamily[] = ['json', 'binary', 'other'];

export function checkType(column: CatalogColumn, names: CatalogNames): void {
  if (column.type.family === 'other' && !column.type.element)
    names.fault(
      `Countersign cannot check values for ${column.name}, whose type is ${column.type.name || 'undeclared'}. Leave it out of the write.`,
    );
}

export function bindField(
  name: string,
  field: WriteField,
  { operation }: DeclaredStep,
  table: CatalogTable,
  names: CatalogNames,
): BoundField | undefined {
  const column = names.column(table, name);
  const source = field.source && bindSource(field.source, names);
  const evidence = bindEvidence(field, table, column?.name ?? name, names);
  if (!column || field.generated) return undefined;
  checkType(column, names);
  if (column.generated) names.fault(`The database computes ${name}. Remove it from fields.`);
  if (field.currency !== null && column.type.family !== 'decimal' && column.type.family !== 'integer')
    names.fault(
      `${name} has a currency, but Money needs a decimal or integer column, not ${column.type.name}.`,
    );
  const spec = specOf(column, names.catalog.dialect, name, field.currency);
  return {
    column: spec,
    rule: bindRule(field, spec, names),
    required: field.required || (operation === 'create' && !column.nullable && !column.hasDefault),
    description: field.description,
    require_evidence: field.require_evidence,
    any_row: field.any_row,
    source,
    ...evidence,
  };
}

function bindEvidence(
  field: WriteField,
  table: CatalogTable,
  stored: string,
  names: CatalogNames,
): Pick<BoundField, 'acceptsEvidence' | 'evidenceFrom' | 'listsEvidence'> {
  const listed = field.evidence_from
    ?.flatMap((name) => names.qualified(name) ?? [])
    .map((found) => ({ table: found.table, column: found.column.name }));
  const referenced = table.foreignKeys.flatMap((link) => {
    const column = link.referencedColumns[link.columns.indexOf(stored)];
    return column === undefined ? [] : [{ table: link.references, column }];
  });
  const accepted = listed ?? referenced;
  return {
    acceptsEvidence: (origin, column) =>
      (!listed && column.toLowerCase() === stored.toLowerCase()) ||
      accepted.some((each) => sameTable(each.table, origin) && each.column === column),
    evidenceFrom(access) {
      const readable = accepted
        .filter((each) => mayRead(access, each.table, each.column))
        .map((each) => `${fullName(each.table)}.${each.column}`);
      return [...readable, ...(listed ? [] : [`a column named ${stored}`])].join(' or ') || null;
    },
    listsEvidence: listed !== undefined,
  };
}

function bindSource(source: FieldSource, names: CatalogNames): BoundSource | null {
  const { dialect } = names.catalog;
  const found = names.qualified(source.column);
  if (!found) return null;
  checkType(found.column, names);
  const match = Object.entries(source.match).flatMap(([theirs, ours]) => {
    const column = names.column(found.table, theirs);
    if (column && UNMATCHABLE.includes(column.type.family))
      names.fault(`A source cannot match on ${theirs}, whose type is ${column.type.name || 'undeclared'}.`);
    return column ? [specOf(column, dialect, ours)] : [];
  });
  return { table: found.table, column: specOf(found.column, dialect), match };
}
