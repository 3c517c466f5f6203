import { CLOCK_SKEW_MS, type Clock } from '../../common/clock.js';
import type { Identity, LinkRequest, Session, SessionEnd, SignIns } from '../../identity/identity.js';
import { checkNames } from '../../identity/names.js';
import { hashOfSecret, newSecret } from '../../identity/secrets.js';
import { type Database, query, type Work } from '../sql/database.js';
import { deadlineAfter, instantOrNull } from './instants.js';

const LINK_MS = 15 * 60_000;
const SESSION_MS = 12 * 3_600_000;

/** Each sign-in clears away far more than it adds. */
const REMOVE_SOME_EXPIRED = `DELETE FROM countersign.sign_ins
  WHERE hash IN (SELECT hash FROM countersign.sign_ins WHERE expires_at <= $1 ORDER BY expires_at LIMIT 100)`;

interface SignInRow {
  readonly name: string;
  readonly tenant: string;
  readonly roles: string;
  readonly token_id: string | null;
  readonly expires_at: number;
}

export class SqlSignIns implements SignIns {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async createLink({ name, tenant, roles = [], ttlMs = LINK_MS }: LinkRequest): Promise<string> {
    checkNames({ name, tenant, roles });
    const now = this.clock.now();
    const row = {
      name,
      tenant,
      roles: JSON.stringify(roles),
      token_id: null,
      expires_at: deadlineAfter(now, ttlMs),
    };
    return (await this.database.transaction(() => issue('link', row, now))).secret;
  }

  redeemLink(secret: string, suffix?: string): Promise<Session | null> {
    const now = this.clock.now();
    return this.database.transaction(function* () {
      // Of two who race for one link, only one deletes it.
      const [link] = yield* query<SignInRow>(
        `DELETE FROM countersign.sign_ins WHERE hash = $1 AND kind = 'link' AND expires_at > $2
         RETURNING name, tenant, roles, token_id, expires_at`,
        hashOfSecret(secret),
        now.getTime(),
      );
      return link
        ? yield* issue('session', { ...link, expires_at: deadlineAfter(now, SESSION_MS) }, now, suffix)
        : null;
    });
  }

  async openSession(
    { role, name, tenant, roles, tokenId, expiresAt }: Identity,
    suffix?: string,
  ): Promise<Session> {
    if (role !== 'reviewer') throw new Error('Only a reviewer can sign in.');
    const now = this.clock.now();
    const deadline = Math.min(
      deadlineAfter(now, SESSION_MS),
      expiresAt === null ? Infinity : Date.parse(expiresAt),
    );
    return this.database.transaction(() =>
      issue(
        'session',
        { name, tenant, roles: JSON.stringify(roles), token_id: tokenId, expires_at: deadline },
        now,
        suffix,
      ),
    );
  }

  async identify(sessionSecret: string): Promise<Identity | null> {
    const [row] = await this.database.all<SignInRow>(
      `SELECT name, tenant, roles, token_id, expires_at FROM countersign.sign_ins
       WHERE hash = $1 AND kind = 'session' AND expires_at > $2 AND (token_id IS NULL OR EXISTS
         (SELECT 1 FROM countersign.tokens WHERE id = token_id AND revoked_at IS NULL))`,
      hashOfSecret(sessionSecret),
      this.clock.now().getTime(),
    );
    // One that was opened while the clock was ahead would last until the clock got there again.
    const latest = this.clock.now().getTime() + SESSION_MS + CLOCK_SKEW_MS;
    return row && row.expires_at <= latest ? identityOf(row) : null;
  }

  async whyEnded(sessionSecret: string): Promise<SessionEnd> {
    const [row] = await this.database.all<{ revoked_at: number | null }>(
      `SELECT (SELECT revoked_at FROM countersign.tokens WHERE id = token_id) AS revoked_at
       FROM countersign.sign_ins WHERE hash = $1 AND kind = 'session'`,
      hashOfSecret(sessionSecret),
    );
    if (!row) return 'closed';
    return row.revoked_at === null ? 'expired' : 'revoked';
  }

  async closeSession(sessionSecret: string): Promise<void> {
    await this.database.all('DELETE FROM countersign.sign_ins WHERE hash = $1', hashOfSecret(sessionSecret));
  }
}

function* issue(kind: 'link' | 'session', row: SignInRow, now: Date, suffix = ''): Work<Session> {
  const secret = newSecret(kind) + suffix;
  yield* query(REMOVE_SOME_EXPIRED, now.getTime());
  yield { table: 'countersign.sign_ins', rows: [{ hash: hashOfSecret(secret), kind, ...row }] };
  return { secret, identity: identityOf(row) };
}

const identityOf = ({ name, tenant, roles, token_id, expires_at }: SignInRow): Identity => ({
  role: 'reviewer',
  name,
  tenant,
  roles: JSON.parse(roles),
  attributes: {},
  tokenId: token_id,
  expiresAt: instantOrNull(expires_at),
});
