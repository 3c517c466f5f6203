import { expect, it } from 'vitest';
import { errorCode } from '../../src/reads/error-code.js';
import { arrange, describeEngine } from '../engines/subjects.js';
import { relayTo } from '../support/relay.js';
import { governed, QUICK, SHOP } from './support.js';

describeEngine('postgres', SHOP, (shop) => {
  it('tells the operator the cause that the agent is not shown, without its values', async () => {
    const { run, heard } = await governed(shop.url);
    expect(await run('SELECT CAST(name AS int) FROM plans')).toMatchObject({
      message: expect.stringContaining('withheld'),
    });
    expect(heard.map(({ message }) => message)).toEqual([
      'A query of ann failed (runtime): invalid input syntax for type integer: …',
    ]);
  });

  it('calls a refused login database-unavailable, and tells the operator', async () => {
    const url = new URL(shop.url);
    Object.assign(url, { username: url.pathname.slice(1), password: 'test' });
    await arrange(
      shop.url,
      `CREATE ROLE ${url.username} LOGIN PASSWORD 'test'; GRANT SELECT ON plans TO ${url.username}`,
    );
    const relay = await relayTo(url.href);
    const { run, heard } = await governed(relay.url);
    await arrange(shop.url, `ALTER ROLE ${url.username} NOLOGIN`);
    relay.drop();
    const outcome = await run(QUICK);
    expect(outcome.kind === 'error' && errorCode(outcome.fault)).toBe('database-unavailable');
    expect(heard.map(({ message }) => message).join()).toContain('not permitted to log in');
  });
});
