import {
  boolean,
  checked,
  exactNumber,
  integer,
  list,
  name,
  object,
  oneOf,
  optional,
  quoted,
  record,
  required,
  type Shape,
  text,
} from '../../common/yaml/index.js';
import type { QueryCheck, ResultCheck, Rule } from '../contract.js';
import {
  checkBounds,
  filterValue,
  names,
  nonEmpty,
  notBoth,
  onePrincipalList,
  refusingEmpty,
  unlessDefault,
} from './common.js';

const requiredFilterValues = object({
  column: required(name, 'The column that every scan must be filtered on.'),
  values_by_principal: required(
    record(nonEmpty(list(filterValue), 'List a value, or remove the principal, who then gets no rows.')),
    'The values that each principal may filter on. A principal who is not listed gets no rows.',
  ),
});

const queryCheck: Shape<QueryCheck> = checked(
  object({
    required_filter: optional(name, 'A column that every scan must be filtered on, with any value.'),
    required_filter_values: optional(
      requiredFilterValues,
      "A column that must be held to the caller's own values.",
    ),
    no_select_star: optional(boolean, 'Queries must name their columns.'),
    blocked_columns: optional(names, 'Columns that may not be read anywhere in a query.'),
    require_limit: optional(boolean, 'Queries must have a LIMIT.'),
    max_joins: optional(integer(0), 'The most joins in one query.'),
  }),
  notBoth('required_filter', 'required_filter_values', 'Put each in a rule of its own.'),
);

const resultCheck: Shape<ResultCheck> = checked(
  object({
    column: optional(name, 'The result column that min_value, max_value and not_null look at.'),
    min_value: optional(exactNumber, 'The least value in the column, inclusive.'),
    max_value: optional(exactNumber, 'The greatest value in the column, inclusive.'),
    not_null: optional(boolean, 'The column may hold no NULL.'),
    min_rows: optional(integer(0), 'The fewest rows in a result.'),
    max_rows: optional(integer(0), 'The most rows in a result.'),
  }),
  (check, at) => checkBounds(check.min_value, check.max_value, at, ['min_value', 'max_value']),
);

const ruledTable = checked(name, (table, at) => {
  if (table !== '*' && !table.includes('.'))
    at.fault(`${quoted(table)} has no schema.`, 'Write it as schema.table, or "*" for every table.');
});

const oneCheck = notBoth<Rule>('query_check', 'result_check', 'Put each in a rule of its own.');

export const rule: Shape<Rule> = checked(
  object({
    name: required(name, 'Names the rule in refusals and in the prompt.'),
    description: required(text, 'The rule in words, for the agent.'),
    enforcement: required(oneOf('block', 'warn', 'log'), 'What a failed check does.'),
    table: optional(
      ruledTable,
      'The schema.table that the rule is about. Left out or "*", it is about every table.',
    ),
    allowed_principals: optional(names, 'The rule binds only these principals.'),
    allowed_roles: refusingEmpty(unlessDefault(names, 'The rule binds callers with one of these roles.')),
    blocked_principals: optional(names, 'The rule binds everyone except these principals.'),
    query_check: optional(queryCheck, 'Checked before the query runs.'),
    result_check: optional(resultCheck, 'Checked on the rows, before the agent sees them.'),
  }),
  (value, at) => {
    onePrincipalList(value, at);
    oneCheck(value, at);
  },
);
