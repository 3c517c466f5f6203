import { expect, it } from 'vitest';
import { describeOnEachStore, openForTest } from '../support/storage.js';

describeOnEachStore('remembered inboxes', (freshUrl) => {
  it('take one of several nominated at once, and never show the others', async () => {
    const { inboxes } = await openForTest(await freshUrl());
    const served = await inboxes.announce('https://inbox.example', 'served');
    const origins = Array.from({ length: 8 }, (_, index) => `http://127.0.0.1:${4000 + index}`);
    const [first, ...others] = await Promise.all(origins.map((origin) => inboxes.nominate(origin)));
    expect(origins).toContain(first?.origin);
    expect(others).toEqual(others.map(() => first));
    expect(await inboxes.list()).toEqual([first, served]);
  });
});
