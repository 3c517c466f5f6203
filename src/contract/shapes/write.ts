import { plainToolName } from '../../common/tool-name.js';
import {
  boolean,
  checked,
  integer,
  isNull,
  list,
  name,
  object,
  oneOf,
  optional,
  quoted,
  record,
  refine,
  required,
  type Shape,
  text,
  withDefault,
} from '../../common/yaml/index.js';
import type { DeclaredWrite, Review, WriteField } from '../declared-write.js';
import { duration } from '../duration.js';
import { checkWrite, reportRepeats } from './check-write.js';
import { names, nonEmpty, qualified, refusingEmpty, unlessDefault } from './common.js';
import { standingOrder } from './standing-order.js';

const BUILT_IN_TOOLS: readonly string[] = [
  'list_tables',
  'describe_table',
  'preview_table',
  'inspect_query',
  'run_query',
  'query_metrics',
  'list_dimensions',
  'explain_change',
  'list_metrics',
  'lookup_metric',
  'lookup_domain',
  'lookup_relationships',
  'trace_metric_impacts',
  'get_write_status',
  'withdraw_write',
  'get_instructions',
];

// What the model providers accept as a tool's name.
const TOOL_NAME = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;

const comparable = (tool: string): string => plainToolName(tool).toLowerCase();

const toolName = checked(
  name,
  (value, at) => {
    if (!TOOL_NAME.test(value))
      at.fault(
        `${quoted(value)} cannot be the name of a tool.`,
        'Use up to 64 ASCII letters, digits, _ and -, starting with a letter.',
      );
    if (BUILT_IN_TOOLS.includes(comparable(value)))
      at.fault(`${quoted(value)} is the name of a built-in tool.`, 'Choose another name.');
  },
  { pattern: TOOL_NAME.source },
);

const column = qualified('schema.table.column');

const currency = refine(name, (code, at) => {
  if (!/^[a-z]{3}$/i.test(code))
    at.fault(`${quoted(code)} is not a currency code.`, 'Use its three letters, such as USD.');
  return code.toUpperCase();
});

const source = object({
  column: required(column, 'The schema.table.column that holds the value.'),
  match: required(
    record(name),
    "From a column of the source's table to the field or key column that it must equal.",
  ),
});

const fieldKeys: Shape<WriteField> = object({
  required: withDefault(boolean, false, 'Every proposal must set it.'),
  description: optional(text, 'What the field means, for the agent.'),
  evidence_from: optional(
    list(column),
    "The columns that a citation may come from. By default, those of the same name and the foreign key's target.",
  ),
  require_evidence: withDefault(boolean, false, 'A value with no evidence is refused.'),
  source: optional(source, 'Where the gateway itself looks the value up.'),
  currency: optional(currency, 'Makes the field Money in this currency, such as USD.'),
  any_row: unlessDefault(boolean, 'As a foreign key, it may name a row that the proposer cannot see.', false),
});

const NO_KEYS = { kind: 'map', entries: new Map(), offset: -1 } as const;

const field: Shape<WriteField> = {
  schema: { ...fieldKeys.schema, type: ['object', 'null'] },
  read: (node, at) => fieldKeys.read(isNull(node) ? NO_KEYS : node, at),
};

const review: Shape<Review> = checked(
  object({
    reviewers: refusingEmpty(
      optional(
        nonEmpty(names, 'Name a reviewer, or remove the key to let any reviewer decide.'),
        'Who may decide. By default, any reviewer of the tenant.',
      ),
    ),
    roles: refusingEmpty(
      unlessDefault(
        nonEmpty(names, 'Name a role, or remove the key.'),
        'Reviewers with one of these roles may decide, beside those that are named.',
      ),
    ),
    approvals: withDefault(
      integer(1),
      1,
      'How many of the reviewers must approve. Above 1, nothing can be amended.',
    ),
    expires_in: optional(duration, 'How long a proposal waits for a decision.'),
  }),
  ({ reviewers, roles, approvals }, at) => {
    reportRepeats(reviewers ?? [], at, (index) => ['reviewers', index]);
    if (approvals > 1 && roles)
      at.fault(
        'Several approvals can come only from named reviewers, since the entry lists who must decide.',
        'Remove roles and name the reviewers, or lower approvals to 1.',
        'roles',
      );
    else if (approvals > (reviewers?.length || 1))
      at.fault(
        `${approvals} approvals need at least ${approvals} named reviewers.`,
        'List them under reviewers, or lower approvals.',
        'approvals',
      );
  },
);

const write: Shape<DeclaredWrite> = refine(
  object({
    name: required(toolName, "The tool's name."),
    description: optional(text, 'When to use the write, for the agent.'),
    table: required(qualified('schema.table'), 'The schema.table that it changes.'),
    operation: required(oneOf('create', 'update', 'delete'), 'What it does to one row.'),
    key: withDefault(names, [], 'The columns that identify the row. They must be unique in the table.'),
    allowed_principals: refusingEmpty(optional(names, 'Only these principals may propose it.')),
    allowed_roles: refusingEmpty(unlessDefault(names, 'Callers with one of these roles may propose it.')),
    blocked_principals: refusingEmpty(
      optional(names, 'Every identified principal except these may propose it.'),
    ),
    fields: withDefault(record(field), Object.freeze(Object.create(null)), 'The columns that it may set.'),
    review: withDefault(
      review,
      { reviewers: null, approvals: 1, expires_in: null },
      'Who decides, and by when.',
    ),
    execute_within: withDefault(duration, '1h', 'An approval older than this is not carried out.'),
    cascade: withDefault(boolean, false, 'Lets it delete or change other rows through foreign keys.'),
    may_leave: unlessDefault(boolean, "The changed row may end outside the proposer's rows.", false),
    max_pending: withDefault(
      integer(1),
      100,
      'The most proposals of it that one principal may have waiting.',
    ),
    standing_orders: withDefault(list(standingOrder), [], 'The cases that need no person.'),
  }),
  checkWrite,
);

export const writes: Shape<readonly DeclaredWrite[]> = checked(list(write), (all, at) =>
  reportRepeats(
    all.map((each) => comparable(each.name)),
    at,
    (index) => [index, 'name'],
  ),
);
