import { counted } from '../../common/counted.js';
import type { Contract, Enforcement, Rule } from '../../contract/contract.js';
import { ruleNamesTable } from '../../contract/contract-tables.js';
import { type Standpoint, standpointOf } from '../../policy/decide/standpoint.js';
import type { RuleSummary } from '../api-types.js';
import { type Audiences, byAudience } from './audiences.js';
import { listed, present } from './wording.js';

const EFFECTS: Readonly<Record<Enforcement, string>> = {
  block: 'is refused',
  warn: 'runs, with a warning to the agent,',
  log: 'runs, and is noted in the log,',
};

function checksOf(rule: Rule): string[] {
  const { enforcement, query_check: query, result_check: result } = rule;
  const subject = ruleNamesTable(rule) ? `A query of ${rule.table}` : 'A query';
  const value = result?.column ? `a value of ${result.column}` : 'a value';
  const confined = query?.required_filter_values?.column;
  const breaches = present(
    query?.required_filter && `it does not filter on ${query.required_filter}`,
    confined && enforcement !== 'block' && `it is not kept to the agent's own values of ${confined}`,
    query?.blocked_columns?.length ? `it reads ${listed(query.blocked_columns, 'or')}` : null,
    query?.no_select_star && 'it does not name its columns',
    query?.require_limit && 'it has no LIMIT',
    query?.max_joins != null && `it has more than ${counted(query.max_joins, 'join')}`,
    result?.min_value != null && `its result has ${value} below ${result.min_value}`,
    result?.max_value != null && `its result has ${value} above ${result.max_value}`,
    result?.not_null && `its result has ${value} that is NULL`,
    result?.min_rows != null && `its result has fewer than ${counted(result.min_rows, 'row')}`,
    result?.max_rows != null && `its result has more than ${counted(result.max_rows, 'row')}`,
  );
  return present(
    confined &&
      enforcement === 'block' &&
      `${subject} gets only rows with the agent's own values of ${confined}.`,
    ...breaches.map((breach) => `${subject} ${EFFECTS[enforcement]} if ${breach}.`),
  );
}

export function ruleSummaries(contract: Contract, audiences: Audiences, lenient: boolean): RuleSummary[] {
  const standpoints = new Map(
    audiences
      .flatMap(({ callers }) => callers)
      .map((caller) => [caller, standpointOf(contract, caller, lenient)]),
  );
  return contract.semantic.rules.map((rule) => {
    const binds = byAudience(audiences, (caller) => {
      const standpoint = standpoints.get(caller) as Standpoint;
      const filter = rule.query_check?.required_filter_values ? standpoint.filterKind(rule) : 'values';
      if (!standpoint.concerns(rule)) return { says: 'Is not bound by it.', rank: 0 };
      if (filter === 'values') return { says: 'Is bound by it.', rank: 0 };
      return { says: filter ? 'Is bound by it, and has no values.' : 'Is not held to any values.', rank: 0 };
    });
    return {
      name: rule.name,
      description: rule.description,
      enforcement: rule.enforcement,
      table: ruleNamesTable(rule) ? rule.table : null,
      checks: checksOf(rule),
      restricted: binds.some(({ says }) => !says.startsWith('Is bound')),
      binds,
    };
  });
}
