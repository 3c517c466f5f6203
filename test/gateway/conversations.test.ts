import { expect, it, onTestFinished, vi } from 'vitest';
import { openGateway } from '../../src/index.js';
import { chainShop } from '../support/chain-shop.js';
import { manualClock } from '../support/storage.js';

const ana = { principal: 'ana', roles: ['buyer'], conversationId: 'c-1' };
const priceOf = (price: number) => ({ key: { id: 1 }, values: { price }, reason: 'Asked for.' });

async function open(options: Parameters<typeof openGateway>[0]) {
  const gateway = await openGateway(options);
  onTestFinished(() => gateway.close());
  return gateway;
}

it('gives a conversation and its waiting writes back to its own caller, and to no other', async () => {
  const shop = await chainShop();
  const before = await openGateway(shop);
  const { data } = await before.session(ana).call('set_price', priceOf(11));
  await before.session({ ...ana, conversationId: 'c-2' }).call('set_price', priceOf(12));
  await before.session(ana).conversation.append(['Raise the price.']);
  await before.session({ ...ana, principal: null }).conversation.append(['Who am I?']);
  await before.close();

  const gateway = await open(shop);
  const seenBy = (caller: object) => gateway.session({ ...ana, ...caller }).conversation.rehydrate();
  const status = { write: 'set_price', status: 'pending', execution: null, expiresAt: data?.expiresAt };
  expect(await seenBy({})).toEqual({
    messages: ['Raise the price.'],
    version: 1,
    waiting: [{ entryId: data?.entryId, ...status }],
  });
  expect(await seenBy({ principal: null })).toMatchObject({ messages: ['Who am I?'], waiting: [] });
  for (const other of [{ principal: 'bo' }, { tenant: 'south' }, { principal: null, roles: ['hr'] }])
    expect(await seenBy(other)).toEqual({ messages: [], version: 0, waiting: [] });
});

it('needs the id of the conversation', async () => {
  const { conversation } = (await open(await chainShop())).session({ principal: 'ana' });
  await expect(conversation.append(['Hello'])).rejects.toThrow('needs a conversationId');
  await expect(conversation.rehydrate()).rejects.toThrow('needs a conversationId');
});

it('removes an idle conversation after retentionDays', async () => {
  const [shop, clock] = [await chainShop(), manualClock()];
  const { conversation } = (await open({ ...shop, clock })).session(ana);
  await conversation.append(['Hello']);
  clock.advance(2 * 86_400_000);
  await open({ ...shop, clock, retentionDays: 1 });
  await vi.waitFor(async () => expect((await conversation.rehydrate()).messages).toEqual([]), 20_000);
});
