import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createAuthenticator } from '../../src/identity/authenticate.js';
import { countersign } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { collect, describeOnEachStore, manualClock, onDocket, openForTest } from '../support/storage.js';

const MINUTE = 60_000;
const ana = { role: 'reviewer', name: 'ana', tenant: 'acme' } as const;

describeOnEachStore('tokens and sign-ins', (freshUrl) => {
  async function open() {
    const url = await freshUrl();
    const clock = manualClock();
    const storage = await openForTest(url, { clock });
    const signIn = async (ttlMs?: number) => {
      const { id, token } = await storage.tokens.create({ ...ana, ttlMs });
      const identity = await storage.tokens.identify(token);
      if (!identity) throw new Error('a new token must be valid');
      return { id, token, session: (await storage.signIns.openSession(identity)).secret };
    };
    return { url, clock, signIn, ...storage };
  }

  it('identifies a token, and stores no secret', async () => {
    const { url, tokens, signIns, audit, signIn } = await open();
    const { id, token, session } = await signIn();
    const link = await signIns.createLink(ana);
    expect(await tokens.identify(`${token}\r\n`)).toEqual({
      ...ana,
      roles: [],
      attributes: {},
      tokenId: id,
      expiresAt: null,
    });
    expect(await tokens.identify(`${token}0`)).toBeNull();
    const stored = JSON.stringify([
      await onDocket(url, 'SELECT * FROM countersign.tokens'),
      await onDocket(url, 'SELECT * FROM countersign.sign_ins'),
      await collect(audit.export()),
    ]);
    for (const secret of [token, session, link]) expect(stored).not.toContain(secret.slice(4, 20));
  });

  it('ends a token and its sessions when it is revoked, and records that once', async () => {
    const { tokens, signIns, audit, signIn } = await open();
    const { id, token, session } = await signIn();
    expect(await signIns.identify(session)).toMatchObject(ana);
    expect([await tokens.revoke(id), await tokens.revoke(id), await tokens.revoke('no\0such')]).toEqual([
      true,
      true,
      false,
    ]);
    expect([await tokens.identify(token), await signIns.identify(session)]).toEqual([null, null]);
    expect(await tokens.list('acme')).toMatchObject([{ id, status: 'revoked' }]);
    expect(await tokens.list('globex')).toEqual([]);
    expect(await collect(audit.export())).toMatchObject([
      { detail: { action: 'created' } },
      { detail: { action: 'revoked' } },
    ]);
  });

  it('ends a token and its sessions at its deadline', async () => {
    const { clock, tokens, signIns, signIn } = await open();
    const { token, session } = await signIn(MINUTE);
    clock.advance(MINUTE - 1);
    expect([await tokens.identify(token), await signIns.identify(session)]).toMatchObject([ana, ana]);
    clock.advance(1);
    expect([await tokens.identify(token), await signIns.identify(session)]).toEqual([null, null]);
    expect(await tokens.list()).toMatchObject([{ status: 'expired' }]);
  });

  it("ends a purged tenant's credentials", async () => {
    const { docket, tokens, signIns, signIn } = await open();
    const { token, session } = await signIn();
    const link = await signIns.createLink(ana);
    await docket.purge('acme');
    expect([
      await tokens.identify(token),
      await signIns.identify(session),
      await signIns.redeemLink(link),
    ]).toEqual([null, null, null]);
  });

  it('lets a link sign in once, and only in time', async () => {
    const { clock, signIns } = await open();
    const [link, late] = [await signIns.createLink(ana), await signIns.createLink(ana)];
    const sessions = (await Promise.all([1, 2, 3, 4].map(() => signIns.redeemLink(link)))).filter(Boolean);
    expect(sessions).toMatchObject([{ identity: ana }]);
    clock.advance(15 * MINUTE);
    expect(await signIns.redeemLink(late)).toBeNull();
    const secret = sessions[0]?.secret ?? '';
    expect(await signIns.identify(secret)).toMatchObject(ana);
    await signIns.closeSession(secret);
    expect(await signIns.identify(secret)).toBeNull();
  });

  it('takes no kind of secret for another, and signs in no agent', async () => {
    const { tokens, signIns, signIn } = await open();
    const authenticate = await createAuthenticator({ tokens });
    const { token, session } = await signIn();
    const link = await signIns.createLink(ana);
    expect(await authenticate(token)).toMatchObject(ana);
    for (const secret of [link, session, ''])
      await expect(authenticate(secret)).rejects.toThrow('not a stored one');
    const confusions = [signIns.identify(link), signIns.identify(token), signIns.redeemLink(session)];
    expect(new Set(await Promise.all(confusions))).toEqual(new Set([null]));
    await expect(
      signIns.openSession({ ...ana, role: 'agent', tokenId: null, expiresAt: null }),
    ).rejects.toThrow('Only a reviewer');
  });
});

describe('countersign token', () => {
  it('prints a token alone, lists it and revokes it', async () => {
    const cwd = scratchFolder();
    const created = await countersign(['token', 'create', '--reviewer', 'ana', '--expires-in', '90d'], {
      cwd,
    });
    expect(created).toEqual({ status: 0, stdout: expect.stringMatching(/^cst_[0-9a-f]{64}\n$/), stderr: '' });
    expect((await countersign(['token', 'list'], { cwd })).stdout).toMatch(
      /tok_\w+ +reviewer +ana +default +active/,
    );
    expect((await countersign(['token', 'revoke', created.stdout.trim()], { cwd })).status).toBe(0);
    const listed = await countersign(['token', 'list', '--json', '--contract', join(cwd, 'contract.yml')]);
    expect(JSON.parse(listed.stdout)).toMatchObject([{ name: 'ana', status: 'revoked' }]);
    expect((await countersign(['token', 'revoke', 'tok_none'], { cwd })).status).toBe(1);
  });

  it.each([
    [['create'], 'one of --reviewer'],
    [['create', '--reviewer', 'ana', '--agent', 'bot'], 'never both'],
    [['create', '--reviewer', ' '], 'name is blank'],
    [['create', '--agent', 'bot', '--expires-in', '30'], 'a number and a unit'],
    [['create', '--agent', 'bot', '--docket', 'memory:'], 'would end with this command'],
    [['list'], 'There is no Docket'],
  ])('refuses %j in one line, and creates nothing', async (args, cause) => {
    const cwd = scratchFolder();
    const { status, stdout, stderr } = await countersign(['token', ...args], { cwd });
    expect([status, stdout, stderr.trim().split('\n')]).toEqual([2, '', [expect.stringContaining(cause)]]);
    expect(existsSync(join(cwd, '.countersign'))).toBe(false);
  });
});
