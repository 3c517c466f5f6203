import { setTimeout as pause } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import { PATIENCE } from './browser.js';

export const APPROVE_KEYS = 'Alt+Shift+Enter';

export const approveButton = (page: Page) => page.getByRole('button', { name: /^Approve/ });

export const untilEnabled = (control: Locator) => expect.poll(() => control.isEnabled(), PATIENCE).toBe(true);

/** Holds back each request of the page, but not its live events. */
export const slowDown = (page: Page, latencyMs: () => number) =>
  page.route(/\/api\/(?!events)/, async (route) => {
    await pause(latencyMs());
    await route.continue();
  });

async function boxOf(control: Locator) {
  const box = await control.boundingBox();
  if (!box) throw new Error(`${control} is not on the screen`);
  return box;
}

export async function rightEndOf(control: Locator) {
  const { x, y, width, height } = await boxOf(control);
  return { x: x + width - 10, y: y + height / 2 };
}

type Point = { x: number; y: number };

export async function isApproveUnder(page: Page, point: Point) {
  const { x, y, width, height } = await boxOf(approveButton(page));
  return point.x >= x && point.x <= x + width && point.y >= y && point.y <= y + height;
}

export async function expectApproveClearOf(page: Page, point: Point) {
  expect(await isApproveUnder(page, point), `Approve is under ${JSON.stringify(point)}`).toBe(false);
}
