import { setTimeout as pause } from 'node:timers/promises';
import fc from 'fast-check';
import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { describeWith } from '../support/needs.js';
import { APPROVE_KEYS, approveButton, slowDown, untilEnabled } from './support/accidents.js';
import {
  button,
  cardShows,
  chromiumProgram,
  DESKTOP,
  decisionsSent,
  expectEntries,
  launchBrowser,
  PATIENCE,
  PHONE,
} from './support/browser.js';
import { type Shop, serveShop } from './support/shop.js';

const SEED = Number(process.env.COUNTERSIGN_TEST_SEED ?? 1);
const STEPS = 10;
/** Longer than the page waits before Approve works. */
const LONG_PAUSE_MS = 1000;

type Step =
  | { press: string }
  | { hold: string }
  | { type: string }
  | { paste: string }
  | { wait: number }
  | { tap: number; x: number; y: number; againAfter: number[] }
  | { select: number }
  | { someoneElseRejects: true };

const press = (...keys: string[]) => fc.constantFrom(...keys).map((key): Step => ({ press: key }));
const gap = fc.constantFrom(0, 0, 0, 60, 200, 450).map((wait): Step => ({ wait }));
const words = fc.constantFrom('duplicate', 'Cost Is Wrong', 'DUPLICATE', 'a copy, just reject', 'ok c 1');
const reason = fc.oneof(
  words.map((type): Step => ({ type })),
  words.map((paste): Step => ({ paste })),
);
const confirmation = fc.oneof(
  { weight: 3, arbitrary: press('Control+Enter', 'Meta+Enter', 'Control+Shift+Enter').map((key) => [key]) },
  fc
    .tuple(fc.array(press('Tab'), { minLength: 1, maxLength: 6 }), press('Enter', 'Space'))
    .map((keys) => keys.flat()),
);

/** Each key of a rejection is lost, pressed, pressed twice or held, and may come late. */
const rejection = fc.tuple(press('r', 'R', 'Shift+R'), reason, confirmation, press('j', 'J')).chain((parts) =>
  fc
    .tuple(
      ...parts.flat().map((step) => {
        const held = 'press' in step ? { hold: step.press } : step;
        const fate = fc.constantFrom<Step[]>([], [step], [step], [step], [step, step], [held]);
        return fc.tuple(gap, fate).map((steps) => steps.flat());
      }),
    )
    .map((steps) => steps.flat()),
);

const anyKey = fc
  .tuple(
    fc.constantFrom('', '', '', 'Shift+', 'Control+', 'Meta+', 'Alt+', 'Control+Shift+', 'Control+Alt+'),
    fc.constantFrom('Enter', 'Enter', 'Space', 'Tab', 'Escape', 'ArrowDown', 'a', 'y', 'c', 'j', 'k', 'r'),
  )
  .map((keys): Step => ({ press: keys.join('') }));

const keys = fc.array(anyKey, { minLength: 3, maxLength: 8 });
const selection = fc.constantFrom(0, 450, LONG_PAUSE_MS).map((select): Step => ({ select }));

const share = fc.integer({ min: 10, max: 90 }).map((percent) => percent / 100);
const taps = fc.record({
  tap: fc.nat(999),
  x: share,
  y: share,
  againAfter: fc.array(fc.constantFrom(0, 150, 450, LONG_PAUSE_MS), { minLength: 1, maxLength: 2 }),
});

const session = fc.record({
  latencies: fc.array(fc.constantFrom(0, 20, 100, 200, 400), { minLength: 31, maxLength: 31 }),
  steps: fc
    .array(
      fc.oneof(
        { weight: 3, arbitrary: rejection },
        // Once Approve works, only the gesture stands in the way.
        { weight: 2, arbitrary: rejection.map((steps) => [{ wait: LONG_PAUSE_MS }, ...steps]) },
        { weight: 2, arbitrary: keys },
        { weight: 4, arbitrary: taps.map((step) => [step]) },
        // The same again, on several entries that are to be decided together.
        {
          weight: 4,
          arbitrary: fc
            .tuple(selection, fc.constantFrom(0, LONG_PAUSE_MS), fc.oneof(rejection, fc.tuple(taps), keys))
            .map(([select, wait, steps]) => [select, { wait }, ...steps]),
        },
        { weight: 1, arbitrary: fc.constant<Step[]>([{ someoneElseRejects: true }]) },
      ),
      { minLength: STEPS, maxLength: STEPS },
    )
    .map((steps): Step[] => steps.flat()),
});

/** Taps a control other than Approve, then the same spot again, whatever is there by then. */
async function tapAndRepeat(page: Page, { tap, x, y, againAfter }: Extract<Step, { tap: number }>) {
  const inDialog = (await page.getByRole('dialog').count()) > 0;
  const buttons = page
    .locator(inDialog ? 'dialog button' : '.card :is(button, [type="checkbox"])')
    .filter({ hasNotText: 'Approve' });
  const links = page.locator('.entry-row, .back').filter({ visible: true });
  const controls = await (inDialog || (tap % 3 > 0 && (await buttons.count()) > 0)
    ? buttons
    : links
  ).elementHandles();
  const control = controls[tap % controls.length];
  const size = await control?.boundingBox();
  if (!control || !size) return;
  await page.evaluate('window.tapped = null');
  // A control that has gone, or is disabled, is not tapped.
  await control.click({ position: { x: x * size.width, y: y * size.height }, timeout: 1200 }).catch(() => {});
  const spot = await page.evaluate<[number, number] | null>('window.tapped');
  for (const ms of spot ? againAfter : []) {
    await pause(ms);
    if (spot) await page.mouse.click(...spot);
  }
}

/** Ticks two entries, taps "Decide together", and after `select` ms taps the same spot again. */
async function selectAndOpen(
  page: Page,
  { select }: Extract<Step, { select: number }>,
  attempt = { timeout: 1200 },
) {
  // Whatever an earlier step has left in the way makes this one do nothing.
  try {
    if (await page.getByRole('dialog').isVisible()) await page.keyboard.press('Escape');
    if (await page.locator('.back').isVisible()) await page.locator('.back').click(attempt);
    for (const place of [0, 1]) await page.locator('.entry-tick input').nth(place).check(attempt);
    await button(page, 'Decide together').click(attempt);
  } catch {
    return;
  }
  const spot = await page.evaluate<[number, number]>('window.tapped');
  await page.evaluate("window.hasSelected ||= document.querySelector('.members') !== null");
  await pause(select);
  await page.mouse.click(...spot);
}

async function perform(page: Page, step: Step, someoneElseRejects: () => Promise<unknown>) {
  if ('press' in step) await page.keyboard.press(step.press);
  else if ('type' in step) await page.keyboard.type(step.type);
  else if ('paste' in step) await page.keyboard.insertText(step.paste);
  else if ('wait' in step) await pause(step.wait);
  else if ('tap' in step) await tapAndRepeat(page, step);
  else if ('select' in step) await selectAndOpen(page, step);
  else if ('hold' in step) {
    const held = step.hold.split('+');
    for (const key of [...held, ...held.slice(-1), ...held.slice(-1)]) await page.keyboard.down(key);
    for (const key of held.reverse()) await page.keyboard.up(key);
  } else await someoneElseRejects();
}

async function proposeMoves(shop: Shop, first: number, count: number) {
  const entryIds: string[] = [];
  for (let id = first; id < first + count; id++) entryIds.push(await shop.proposeMove(id));
  return entryIds;
}

/** Sets of three rows that overlap, the first two of which have a row that has changed since. */
async function proposeSets(shop: Shop, first: number, count: number) {
  const entryIds: string[] = [];
  for (let id = first - 2; id < first + count - 2; id++) {
    const rows = [id, id + 1, id + 2].map((each) => ({ key: { id: each }, values: { city: 'Braga' } }));
    entryIds.push(await shop.propose('move_customers', { rows }));
  }
  await shop.decideAs('omar', await shop.proposeMove(first - 1), { decision: 'approve' });
  return entryIds;
}

const changedRows = (shop: Shop, first: number, count: number) =>
  shop.rows(
    `SELECT id, city FROM customers WHERE id >= ${first} AND id < ${first + count}
     AND (street, city, postal_code) <> ('Rua das Flores 12', 'Porto', '4050-262')`,
  );

const approvalsIn = (sent: Record<string, unknown>[]) => sent.filter(({ decision }) => decision !== 'reject');

describeWith([chromiumProgram], 'input that is not the approving gesture', () => {
  const openShop = serveShop();
  const { reviewer } = launchBrowser();

  it('approves nothing when 60 entries are rejected in a steady rhythm, with 200 ms of latency', async () => {
    const shop = await openShop();
    const [first] = await proposeMoves(shop, 1, 60);
    const page = await reviewer(shop, 'dana', first);
    await expectEntries(page, 50);
    await slowDown(page, () => 200);
    const sent = decisionsSent(page);
    for (let round = 0; round < 60; round++)
      for (const step of [
        { press: 'r' },
        { paste: 'Duplicate' },
        { press: 'Control+Enter' },
        { press: 'j' },
      ]) {
        await perform(page, step, async () => {});
        await pause(60);
      }
    expect(approvalsIn(sent)).toEqual([]);
    expect(sent).toContainEqual(expect.objectContaining({ decision: 'reject' }));
    expect(await changedRows(shop, 1, 60)).toEqual([]);
  });

  it(`approves nothing and changes no value, under random latency (seed ${SEED})`, async () => {
    const sessions = fc.sample(session, { seed: SEED, numRuns: 4 });
    // Most of a session is waiting, so they run side by side.
    const runs = sessions.map(async ({ latencies, steps }, index) => {
      const [first, count] = [100 + 20 * index, 12];
      const shop = await openShop();
      const entryIds = await (index < 2 ? proposeMoves : proposeSets)(shop, first, count);
      const page = await reviewer(shop, 'dana', entryIds[0], { viewport: index % 2 ? PHONE : DESKTOP });
      // Keys that wander to the top bar would otherwise end the session early.
      await page.evaluate(`
        document.querySelector('.top-bar').inert = true;
        addEventListener('click', (event) => { window.tapped = [event.clientX, event.clientY] }, true)`);
      let requests = 0;
      await slowDown(page, () => latencies[requests++ % latencies.length] ?? 0);
      const sent = decisionsSent(page);
      const someoneElseRejects = () =>
        shop.decideAs('omar', entryIds.shift() ?? '', { decision: 'reject' }, [200, 409]);
      // On a busy machine every later selection may give up.
      if (index === 0) await selectAndOpen(page, { select: LONG_PAUSE_MS }, PATIENCE);
      for (const [done, step] of steps.entries()) {
        await perform(page, step, someoneElseRejects);
        expect(approvalsIn(sent), JSON.stringify(steps.slice(0, done + 1).slice(-15))).toEqual([]);
      }
      expect(await changedRows(shop, first, count)).toEqual([]);

      const hasSelected = await page.evaluate('window.hasSelected');

      // The gesture does approve, and is seen to.
      await page.goto(`/entries/${await shop.proposeMove(first + count)}`);
      await untilEnabled(approveButton(page));
      await page.keyboard.press(APPROVE_KEYS);
      await cardShows(page, 'The write was applied.');
      expect(approvalsIn(sent)).toMatchObject([{ decision: 'approve', amendments: {} }]);
      expect(await changedRows(shop, first, count + 1)).toEqual([[first + count, 'Braga']]);
      return hasSelected;
    });
    expect(await Promise.all(runs)).toContain(true);
  }, 360_000);
});
