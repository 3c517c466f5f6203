import {
  boolean,
  checked,
  date,
  type ExactObject,
  integer,
  list,
  name,
  number,
  object,
  oneOf,
  optional,
  quoted,
  record,
  required,
  type Shape,
  text,
  toExactJson,
  withDefault,
} from '../../common/yaml/index.js';
import { isTimeZone } from '../../semantic/typed/time.js';
import type { AllowedTables, Contract, SourceDeclaration } from '../contract.js';
import { rememberOrigin } from '../inline-origin.js';
import { access, callers } from './access.js';
import { names, onePrincipalList, refusingEmpty, unlessDefault } from './common.js';
import { rule } from './rule.js';
import { writes } from './write.js';

const timeZone = checked(name, (zone, at) => {
  if (!isTimeZone(zone)) at.fault(`"${zone}" is not a time zone.`, 'Give an IANA name, such as Europe/Oslo.');
});

const inline: Shape<ExactObject> = {
  schema: { $ref: '#/definitions/semantic_model' },
  read(node, at) {
    if (node.kind === 'map') return rememberOrigin(toExactJson(node) as ExactObject, at.file.rootedAt(node));
    at.expected('a map', node, 'Give it keys such as metrics and relationships.');
    return {};
  },
};

const source: Shape<SourceDeclaration> = checked(
  object({
    type: required(oneOf('yaml', 'dbt', 'cube', 'ossie'), 'The format of the file or folder at path.'),
    path: optional(name, 'A file or folder, relative to the contract.'),
    inline: optional(inline, 'The semantic model itself, in the yaml format. It wins over path.'),
    expected_extras: optional(
      names,
      'The top-level keys of your own in a yaml source. Any other is then a fault.',
    ),
  }),
  (value, at) => {
    if (value.path === null && value.inline === null)
      at.fault('The source is not given.', 'Add "path:" or "inline:".');
  },
);

const allowedTables: Shape<AllowedTables> = checked(
  object({
    schema: required(name, 'The schema. In MySQL it is the database; in SQLite it is main.'),
    tables: withDefault(names, [], 'Tables and views of the schema. "*" stands for all its tables.'),
    description: optional(text, 'What the schema holds, for the agent.'),
    preferred: withDefault(boolean, false, 'Tells the agent to look here first.'),
    allowed_principals: optional(names, 'Only these principals may read the tables.'),
    allowed_roles: refusingEmpty(
      unlessDefault(names, 'Callers with one of these roles may read the tables.'),
    ),
    blocked_principals: optional(names, 'Every identified principal except these may read the tables.'),
  }),
  onePrincipalList,
);

const domain = object({
  name: required(name, 'The name that metrics list under domains.'),
  summary: required(text, 'One line, for the prompt.'),
  description: required(text, 'The full account, for lookup_domain.'),
  tables: withDefault(names, [], "The domain's tables, each as schema.table."),
  last_reviewed: optional(date, 'When someone last confirmed it, as YYYY-MM-DD.'),
  business_owner: optional(text, 'Who answers for its meaning.'),
  operational_owner: optional(text, 'Who answers for its data.'),
});

const semantic = object({
  source: optional(source, 'Where metrics, table descriptions and relationships come from.'),
  allowed_tables: refusingEmpty(withDefault(list(allowedTables), [], 'The tables that an agent may read.')),
  forbidden_operations: withDefault(names, [], 'Statements to name as forbidden. Only queries ever run.'),
  allowed_functions: withDefault(names, [], 'Functions that a query may call besides the built-in list.'),
  view_folders: unlessDefault(
    names,
    'Folders, relative to the contract, whose files a DuckDB view may read.',
  ),
  time_zone: unlessDefault(
    timeZone,
    "Where a metric's days begin, for columns that keep a zone. UTC by default.",
  ),
  rules: withDefault(list(rule), [], 'Checks on queries and results.'),
  domains: withDefault(list(domain), [], 'The business areas that metrics belong to.'),
});

const amount = number({ min: 0 });

const resources = object({
  cost_limit_usd: optional(amount, 'The most estimated cost, for a query and for a session.'),
  max_query_time_seconds: optional(amount, 'A query is cancelled after this long.'),
  max_retries: optional(integer(0), 'The refused or failed queries that a session may make.'),
  max_rows_scanned: optional(integer(0), 'The most rows that the planner may expect a query to scan.'),
  token_budget: optional(
    integer(0),
    'The most tokens in a session: those that the host reports, or over MCP those of the replies.',
  ),
});

const temporal = object({ max_duration_seconds: optional(amount, 'The longest that a session may last.') });

const successCriterion = object({
  name: required(name, 'What counts as success.'),
  weight: withDefault(number({ min: 0, max: 1 }), 1, 'Its weight, from 0 to 1.'),
});

const labels = checked(record(names), (tables, at) => {
  for (const table of Object.keys(tables))
    if (!/^[^.]+\..*[^.]$/s.test(table))
      at.fault(
        `${quoted(table)} is not a full name.`,
        'Write it as schema.table. In SQLite and DuckDB the schema is usually main.',
        table,
      );
});

export const contractShape: Shape<Omit<Contract, 'file'> & { readonly $schema: string | null }> = object({
  $schema: optional(text, 'Where editors find this schema.'),
  name: required(name, 'Names the contract. Pending writes belong to it by this name.'),
  version: withDefault(text, '1.0', 'Your own version of the contract.'),
  semantic: required(semantic, 'What an agent may read, and what it means.'),
  callers: unlessDefault(callers, 'What is known of a caller, and where a JWT holds it.'),
  access: refusingEmpty(unlessDefault(access, 'The rows and values that each caller sees.')),
  resources: optional(resources, 'Budgets.'),
  temporal: optional(temporal, 'Time limits.'),
  success_criteria: withDefault(list(successCriterion), [], 'Carried and digested, but not enforced.'),
  writes: withDefault(writes, [], 'The writes that an agent may propose. Each becomes a tool.'),
  labels: unlessDefault(
    labels,
    'By schema.table: the columns that name a row for reviewers. By default they are guessed.',
  ),
});
