import { plainToolName } from '../../common/tool-name.js';
import {
  boolean,
  checked,
  integer,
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
import { type DeclaredWrite, MOST_ROWS, type Review, type WrittenStep } from '../declared-write.js';
import { duration } from '../duration.js';
import { checkWrite } from './check-write.js';
import { names, nonEmpty, qualified, refusingEmpty, reportRepeats, unlessDefault } from './common.js';
import { standingOrder } from './standing-order.js';
import { field } from './write-field.js';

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

const maxRows = checked(
  integer(1),
  (value, at) => {
    if (value > MOST_ROWS) at.fault(`A step changes at most ${MOST_ROWS} rows.`, 'Lower max_rows.');
  },
  { maximum: MOST_ROWS },
);

const CHANGE = {
  table: unlessDefault(qualified('schema.table'), 'The schema.table that it changes.'),
  procedure: unlessDefault(qualified('schema.name'), 'The procedure or function that a call runs.'),
  operation: unlessDefault(oneOf('create', 'update', 'delete', 'call'), 'What it does.'),
  key: withDefault(names, [], 'The columns that identify a row. They must be unique in the table.'),
  fields: withDefault(
    record(field),
    Object.freeze(Object.create(null)),
    "The columns that it may set, or a call's arguments.",
  ),
  max_rows: unlessDefault(maxRows, 'The most rows of one proposal. By default, 1.', 1),
  only_if: unlessDefault(text, 'A condition in SQL that each row must meet, at proposal and at execution.'),
  cascade: withDefault(boolean, false, 'Lets it delete or change other rows through foreign keys.'),
  may_leave: unlessDefault(boolean, "The changed row may end outside the proposer's rows.", false),
};

const stepName = checked(name, (value, at) => {
  if (!TOOL_NAME.test(value) || value === '__proto__')
    at.fault(
      `${quoted(value)} cannot be the name of a step.`,
      'Use up to 64 ASCII letters, digits, _ and -, starting with a letter.',
    );
});

const step: Shape<WrittenStep> = object({
  name: required(stepName, "The step's name among the tool's arguments."),
  description: unlessDefault(text, 'What the step is for.'),
  ...CHANGE,
  optional: unlessDefault(boolean, 'A proposal may leave it out.', false),
});

const write: Shape<DeclaredWrite> = refine(
  object({
    name: required(toolName, "The tool's name."),
    description: optional(text, 'When to use the write, for the agent.'),
    ...CHANGE,
    steps: unlessDefault(
      nonEmpty(list(step), 'List a step, or remove the key.'),
      'Several changes, made in this order in one transaction.',
    ),
    allowed_principals: refusingEmpty(optional(names, 'Only these principals may propose it.')),
    allowed_roles: refusingEmpty(unlessDefault(names, 'Callers with one of these roles may propose it.')),
    blocked_principals: refusingEmpty(
      optional(names, 'Every identified principal except these may propose it.'),
    ),
    review: withDefault(
      review,
      { reviewers: null, approvals: 1, expires_in: null },
      'Who decides, and by when.',
    ),
    execute_within: withDefault(duration, '1h', 'An approval older than this is not carried out.'),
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
