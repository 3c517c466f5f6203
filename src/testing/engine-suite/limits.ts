import assert from 'node:assert/strict';
import { type Cases, ENDLESS, faultOf } from './subject.js';

const MILLION = 'SELECT a.n FROM {numbers} a, {numbers} b';

export const limitCases: Cases = {
  async 'cuts a query of any form at the row cap'(subject) {
    for (const sql of [
      `/* first */ ${MILLION}`,
      `WITH x AS (${MILLION}) SELECT n FROM x`,
      `${MILLION} UNION ALL SELECT 1`,
      `SELECT n FROM (${MILLION} LIMIT 5000) x`,
      `${MILLION} LIMIT 500000`,
    ]) {
      const { rows, cutBy } = await subject.read(sql);
      assert.deepEqual([rows.length, cutBy], [100, 'rows'], sql);
    }
  },

  async 'does not call a result cut that exactly meets a cap'(subject) {
    const full = await subject.read('SELECT n FROM {numbers} WHERE n <= 100');
    assert.deepEqual([full.rows.length, full.cutBy], [100, null]);
    // A row weighs what its JSON does: three bytes each.
    const nine = 'SELECT n FROM {numbers} WHERE n <= 9';
    assert.equal((await subject.read(nine, { maxBytes: 27 })).cutBy, null);
    const { rows, cutBy } = await subject.read(nine, { maxBytes: 26 });
    assert.deepEqual([rows.length, cutBy], [8, 'bytes']);
  },

  async 'returns from a result too long ever to finish'(subject) {
    assert.equal((await subject.read(`${MILLION}, {numbers} c, {numbers} d`)).cutBy, 'rows');
  },

  async 'times out, more often than it has connections, and goes on working'(subject) {
    const faults = Array.from({ length: 11 }, () => faultOf(subject.read(ENDLESS, { timeoutMs: 50 })));
    assert.deepEqual([...new Set(await Promise.all(faults))], ['timeout']);
    assert.equal(await subject.value('SELECT 1'), 1);
  },

  async 'is cancelled before, at and after the start'(subject) {
    assert.equal(await faultOf(subject.read('SELECT 1', { signal: AbortSignal.abort() })), 'cancelled');
    for (const delay of [0, 1, 2, 30]) {
      assert.equal(await faultOf(subject.read(ENDLESS, { signal: AbortSignal.timeout(delay) })), 'cancelled');
      assert.equal(await subject.value('SELECT 1'), 1);
    }
  },
};
