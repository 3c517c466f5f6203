// The answers' shapes, for the OpenAPI description.
import { z } from 'zod';
import { AUDIT_KINDS } from '../../audit/audit-log.js';
import { STATUSES } from '../../protocol/entry.js';
import type { RowsPage, RowView, StaleRow } from '../../writes/review/set-view.js';
import type * as Api from '../api-types.js';
import { auditSummary } from './summary-schema.js';

/** The compiler checks that a schema names every property of its type, and no other. */
const shape = <Type>(properties: Record<keyof Type, z.ZodType>): z.ZodObject => z.looseObject(properties);

const text = z.string();
const maybeText = text.nullable();
const texts = z.array(text);
const instant = z.string().meta({ format: 'date-time' });
const map = z.looseObject({});
const value = z.unknown();
const operation = z.enum(['create', 'update', 'delete', 'call']);
const pageOf = (item: z.ZodType): z.ZodType =>
  shape<Api.Page<unknown>>({ items: z.array(item), cursor: maybeText });
const boundedOf = (item: z.ZodType): z.ZodType =>
  shape<Api.Bounded<unknown>>({ items: z.array(item), total: z.int() });

const Decision = shape<Api.DecisionView>({
  kind: z.enum(['approve', 'reject', 'withdraw']),
  by: text,
  reason: maybeText,
  at: instant,
});

const Field = shape<Api.FieldView>({
  name: text.describe('As `amendments` takes it: `step.column`, where the write has steps.'),
  column: text,
  kind: text,
  before: value,
  after: value,
  proposed: value,
  cleared: z.boolean(),
  grade: text,
  gradeLabel: text,
  explanation: text,
  vouchedFor: z.boolean(),
  confidence: z.number(),
  citations: z.array(z.int()),
  beforeLabel: maybeText,
  afterLabel: maybeText,
  relative: z.boolean(),
  filled: maybeText,
  bounds: map.nullable(),
  required: z.boolean(),
  amendable: z.boolean(),
  type: map.nullable(),
});

const Stale = shape<StaleRow>({
  step: maybeText,
  row: z.int(),
  key: map,
  missing: z.boolean(),
  changes: z.array(map),
});

const Row = shape<RowView>({
  row: z.int().describe('Its place in the step, from 1'),
  key: map.nullable(),
  label: maybeText,
  labels: map.describe('By column: of the rows that a foreign key names, before and after'),
  cells: map.describe('By column: before, after, grade and, once corrected, proposed'),
  deleted: map.nullable(),
  leftOut: z.boolean(),
  stale: map.nullable(),
});

const Now = shape<Api.Now>({
  checked: z.boolean().describe('Whether it was compared with the database'),
  stale: z.array(Stale),
  staleCount: z.int(),
  others: z.array(shape<Api.OtherEntry>({ entryId: text, write: text, proposer: maybeText, rows: z.int() })),
  otherCount: z.int(),
});

const Step = shape<Api.Entry['steps'][number]>({
  name: maybeText,
  description: maybeText,
  operation,
  table: text,
  key: map.nullable(),
  label: maybeText,
  fields: z.array(Field),
  deletedRow: z.array(z.looseObject({ name: text, value })),
  withheld: texts,
  onlyIf: maybeText,
  many: map.nullable().describe('The summary of a step of many rows. Null for one row.'),
});

const Entry = shape<Api.Entry>({
  entryId: text,
  tenant: text,
  write: text,
  description: maybeText,
  isSet: z.boolean(),
  steps: z.array(Step),
  irreversible: maybeText.describe('Why it could not be undone.'),
  operation,
  table: text,
  key: map.nullable(),
  label: maybeText.describe('What a person knows the row by.'),
  status: z.enum(STATUSES),
  execution: z.enum(['unexecuted', 'executed', 'failed']).nullable(),
  proposer: maybeText,
  reason: maybeText,
  filedAt: instant,
  expiresAt: instant,
  decidedAt: instant.nullable(),
  fields: z.array(Field),
  deletedRow: z.array(z.looseObject({ name: text, value })),
  withheld: texts,
  citations: z.array(map),
  confidence: shape<Api.Entry['confidence']>({
    aggregate: z.number(),
    populated: z.number().nullable(),
    emptyFields: z.int(),
  }),
  warnings: texts,
  alerts: texts.describe(
    "For the top of the card: evidence that is another's, and what the database would refuse.",
  ),
  obstacle: maybeText.describe('Why it cannot run under the contract as that is now.'),
  twins: z.array(z.looseObject({ entryId: text, status: text, execution: maybeText, filedAt: instant })),
  standingOrder: z.looseObject({ id: text, version: text }).nullable(),
  reviewers: texts.nullable(),
  reviewerRoles: texts,
  approvalsRequired: z.int(),
  approvals: z.array(Decision),
  decision: Decision.nullable(),
  lateCorrections: map.nullable(),
  outcome: shape<Api.OutcomeView>({
    code: text,
    message: maybeText,
    changes: z.array(map),
    stale: z.array(Stale),
    staleCount: z.int(),
  }).nullable(),
  undoneBy: maybeText.describe('The entry that reversed this one, while it is out of effect.'),
  links: shape<Api.Entry['links']>({
    supersedes: maybeText,
    supersededBy: maybeText,
    undoes: maybeText,
    undos: texts,
  }),
  hash: text.describe('Of the record as shown. Send it with a decision.'),
  actions: z.array(z.looseObject({ act: text, denied: maybeText })),
  card: map.describe("The Affiant protocol's Evidence Card"),
});

const WhoAmI = shape<Api.WhoAmI>({
  name: text,
  role: z.enum(['agent', 'reviewer']),
  roles: texts,
  tenant: text,
  expiresAt: instant.nullable(),
  now: instant,
});

const LogRecord = shape<Api.LogRecord>({
  seq: z.int(),
  hash: text,
  at: instant,
  kind: z.enum(AUDIT_KINDS),
  tenant: maybeText,
  principal: maybeText,
  contractDigest: maybeText,
  entryId: maybeText,
  detail: map,
});

const named = boundedOf(z.looseObject({ name: text }));

const ContractSummary = shape<Api.ContractSummary>({
  name: text,
  version: text,
  digest: text,
  roles: texts,
  isCompiled: z.boolean(),
  tables: named,
  rules: named,
  writes: named,
  domains: named,
  metrics: named,
  edges: boundedOf(
    shape<Api.MetricEdge>({
      from: text,
      to: text,
      kind: z.enum(['identity', 'influence']),
      label: text,
      confidence: maybeText,
    }),
  ),
});

export const ANSWERS = {
  Entry,
  RowsPage: shape<RowsPage>({ rows: z.array(Row), total: z.int() }),
  Now,
  EntryPage: pageOf(Entry),
  Counts: shape<Api.Counts>({ pending: z.int() }),
  WhoAmI,
  SignedIn: WhoAmI.extend({ csrfToken: text }),
  SignInWays: shape<Api.SignInWays>({ issuer: maybeText, origin: text }),
  SignInStart: shape<Api.SignInStart>({ url: text, verifier: text }),
  LogPage: pageOf(LogRecord),
  AuditSummary: auditSummary,
  ContractSummary,
  OpenApi: z.looseObject({ openapi: text }),
  Health: z.looseObject({ status: z.literal('ok'), proof: text.optional() }),
  Error: shape<Api.ErrorBody>({
    error: z.looseObject({ code: text, message: text, details: map.optional() }),
  }),
};

export type AnswerName = keyof typeof ANSWERS;
