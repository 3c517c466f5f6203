import { randomBytes } from 'node:crypto';
import type { AuditEvent } from '../../audit/audit-log.js';
import { claimsDetail } from '../../audit/claims-detail.js';
import type { Clock } from '../../common/clock.js';
import type { Identity, Role, TokenRequest, TokenSummary, Tokens } from '../../identity/identity.js';
import { checkNames } from '../../identity/names.js';
import { hashOfSecret, newSecret } from '../../identity/secrets.js';
import { enqueue } from '../audit/append.js';
import { type Database, query } from '../sql/database.js';
import { keyOf, keyOrNull, textOfKey } from '../sql/key-of.js';
import { deadlineAfter, instantOrNull } from './instants.js';

interface TokenRow {
  readonly id: string;
  readonly role: Role;
  readonly name: string;
  readonly tenant: string;
  readonly roles: string;
  readonly attributes: string;
  readonly contract: string | null;
  readonly created_at: number;
  readonly expires_at: number | null;
  readonly revoked_at: number | null;
}

const COLUMNS = 'id, role, name, tenant, roles, attributes, contract, created_at, expires_at, revoked_at';

export class SqlTokens implements Tokens {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly onQueued: () => void,
  ) {}

  async create({
    role,
    name,
    tenant,
    roles = [],
    attributes = {},
    contract,
    ttlMs,
  }: TokenRequest): Promise<{ id: string; token: string }> {
    checkNames({ name, tenant, roles });
    const now = this.clock.now();
    const token = newSecret('token');
    const row = {
      id: `tok_${randomBytes(6).toString('hex')}`,
      hash: hashOfSecret(token),
      role,
      name,
      tenant,
      roles: JSON.stringify([...new Set(roles)]),
      attributes: JSON.stringify(attributes),
      contract: keyOrNull(contract ?? null),
      created_at: now.getTime(),
      expires_at: ttlMs === undefined ? null : deadlineAfter(now, ttlMs),
      revoked_at: null,
    };
    await this.database.transaction(function* () {
      yield { table: 'countersign.tokens', rows: [row] };
      yield* enqueue(tokenEvent('created', row, now));
    });
    this.onQueued();
    return { id: row.id, token };
  }

  async find(token: string): Promise<TokenSummary | null> {
    const [row] = await this.database.all<TokenRow>(
      `SELECT ${COLUMNS} FROM countersign.tokens WHERE hash = $1`,
      hashOfSecret(token.trim()),
    );
    return row ? summaryOf(row, this.clock.now()) : null;
  }

  async identify(token: string): Promise<Identity | null> {
    const found = await this.find(token);
    if (found?.status !== 'active') return null;
    const { id, role, name, tenant, roles, attributes, contract, expiresAt } = found;
    const identity = { role, name, tenant, roles, attributes, tokenId: id, expiresAt };
    if (role !== 'agent') return identity;
    return {
      ...identity,
      contracts: contract === null ? await this.#someContracts() : [contract],
    };
  }

  /** Two are enough to show that a token which names none is ambiguous. */
  async #someContracts(): Promise<string[]> {
    const rows = await this.database.all<{ name: string }>('SELECT name FROM countersign.contracts LIMIT 2');
    return rows.map(({ name }) => textOfKey(name));
  }

  async noteContract(name: string): Promise<void> {
    await this.database.all(
      'INSERT INTO countersign.contracts (name) VALUES ($1) ON CONFLICT DO NOTHING',
      keyOf(name),
    );
  }

  async list(tenant?: string): Promise<TokenSummary[]> {
    const now = this.clock.now();
    const rows = await this.database.all<TokenRow>(
      `SELECT ${COLUMNS} FROM countersign.tokens WHERE tenant = coalesce($1, tenant) ORDER BY created_at, id`,
      tenant ?? null,
    );
    return rows.map((row) => summaryOf(row, now));
  }

  async revoke(id: string): Promise<boolean> {
    const now = this.clock.now();
    const found = await this.database.transaction(function* () {
      const [row] = yield* query<TokenRow>(
        `UPDATE countersign.tokens SET revoked_at = $2 WHERE id = $1 AND revoked_at IS NULL RETURNING ${COLUMNS}`,
        keyOf(id),
        now.getTime(),
      );
      if (row) yield* enqueue(tokenEvent('revoked', row, now));
      return (yield* query('SELECT 1 FROM countersign.tokens WHERE id = $1', keyOf(id))).length > 0;
    });
    this.onQueued();
    return found;
  }
}

function summaryOf(
  { id, role, name, tenant, roles, attributes, contract, created_at, expires_at, revoked_at }: TokenRow,
  now: Date,
): TokenSummary {
  const isExpired = expires_at !== null && now.getTime() >= expires_at;
  const status = revoked_at !== null ? 'revoked' : isExpired ? 'expired' : 'active';
  return {
    id,
    role,
    name,
    tenant,
    roles: JSON.parse(roles),
    attributes: JSON.parse(attributes),
    contract: contract && textOfKey(contract),
    status,
    createdAt: new Date(created_at).toISOString(),
    expiresAt: instantOrNull(expires_at),
  };
}

const tokenEvent = (action: 'created' | 'revoked', row: TokenRow, now: Date): AuditEvent => ({
  at: now.toISOString(),
  kind: 'token',
  tenant: row.tenant,
  principal: row.name,
  contractDigest: null,
  entryId: null,
  detail: {
    action,
    tokenId: row.id,
    role: row.role,
    ...(row.contract !== null && { contract: textOfKey(row.contract) }),
    expiresAt: instantOrNull(row.expires_at),
    ...claimsDetail({ roles: JSON.parse(row.roles), attributes: JSON.parse(row.attributes) }),
  },
});
