// A `block` rule that names no real table or column would leave open what it was meant to close.
import type { Path } from '../../common/yaml/index.js';
import type { Rule } from '../../contract/contract.js';
import { ruleNamesTable } from '../../contract/contract-tables.js';
import type { Compiler } from './compiler.js';

export function checkRules(compiler: Compiler): void {
  for (const [index, rule] of compiler.contract.semantic.rules.entries()) {
    if (!rule.query_check && !rule.result_check) continue;
    const path = ['semantic', 'rules', index];
    const tables = ruleNamesTable(rule)
      ? compiler.tablesNamed(rule, [...path, 'table'], rule.table ?? '')
      : compiler.tables.all;
    for (const [below, column] of columnsOf(rule))
      compiler.holdersOf(rule, [...path, 'query_check', ...below], column, tables);
  }
}

function columnsOf({ query_check: check }: Rule): (readonly [Path, string])[] {
  const columns = (check?.blocked_columns ?? []).map((name, index): [Path, string] => [
    ['blocked_columns', index],
    name,
  ]);
  if (check?.required_filter) columns.push([['required_filter'], check.required_filter]);
  if (check?.required_filter_values)
    columns.push([['required_filter_values', 'column'], check.required_filter_values.column]);
  return columns;
}
