import { expect, it } from 'vitest';
import { createGate } from '../../src/gate/index.js';
import { MIGRATIONS } from '../../src/stores/sql/migrations.js';
import { collect, describeOnEachStore, manualClock, openForTest } from '../support/storage.js';
import { allowAll, fileOne, policyOf, proposalOf, turnOf } from './proposals.js';
import { restore } from './restore.js';

describeOnEachStore('a stored Docket', (freshUrl) => {
  it.each(MIGRATIONS.map((_, index) => index + 1))(
    'of format %i opens whole, and goes on working',
    async (format) => {
      const url = await freshUrl();
      const { stored } = await restore(`format-${format}`, url);
      const clock = manualClock(stored.at);
      const { docket, audit, tokens, signIns, budgets, outbox } = await openForTest(url, {
        create: false,
        clock,
      });
      const gate = createGate({ docket, clock, authorization: allowAll });

      expect(stored.entries).toHaveLength(10);
      expect(await collect(gate.export({ allTenants: true }))).toMatchObject(stored.entries);
      const own = await collect(gate.export({ tenantId: 'acme' }));
      const search = { text: 'customer', filedFrom: '2000-01-01T00:00:00Z' };
      expect(own.length).toBeGreaterThan(5);
      expect((await gate.list({ tenantId: 'acme' }, { limit: 50, search })).items).toEqual(own);
      expect(await gate.find(stored.retired, turnOf())).toMatchObject({ retired: true, status: 'rejected' });
      expect(await audit.verify()).toMatchObject({
        ok: true,
        head: stored.head,
        erased: 1,
        removedThrough: 2,
      });
      const people = [
        tokens.identify(stored.token),
        signIns.identify(stored.session),
        signIns.redeemLink(stored.link),
      ];
      const ana = { name: 'ana', roles: format === 1 ? [] : ['finance'] };
      expect(await Promise.all(people)).toMatchObject([ana, ana, { identity: ana }]);
      const agent = { role: 'agent', name: 'bot', tenant: 'acme', roles: ['manager'] } as const;
      const attributes = { store_ids: ['1', '2'] };
      const agentToken = stored.agentToken ?? (await tokens.create({ ...agent, attributes })).token;
      expect(await tokens.identify(agentToken)).toMatchObject({ ...agent, attributes });
      expect(await budgets.peek('support', [0, Number.MAX_SAFE_INTEGER])).toMatchObject({ costUsd: 0.5 });
      const notices = await (await outbox('hook')).claim({ limit: 9, leaseMs: 0, expiringWithinMs: 0 });
      expect(notices).toMatchObject([{ kind: 'filed', entryId: stored.halfApproved, attempt: 2 }]);

      expect(await gate.decide(stored.halfApproved, { kind: 'approve' }, turnOf('acme', 'bo'))).toMatchObject(
        { status: 'approved' },
      );
      for (const claims of [{ once: ['invoice 98'] }, { counters: [{ key: 'today', max: 1 }] }]) {
        const order = { ...policyOf({ requirement: 'StandingOrder', claims }), onceKeys: claims.once };
        const id = await fileOne(gate, proposalOf(JSON.stringify(claims), order));
        expect(await gate.get(id, turnOf())).toMatchObject({ status: 'pending' });
      }
      expect((await audit.verify({ head: stored.head.hash })).ok).toBe(true);
    },
  );
});
