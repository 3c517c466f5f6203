import assert from 'node:assert/strict';
import { type Cases, ENDLESS, LIMITS } from './subject.js';

const CHANGES = [
  'UPDATE {plans} SET price = 0 WHERE id = 1',
  'DELETE FROM {plans} WHERE id = 1',
  'INSERT INTO {plans} (id, price) VALUES (3, 0)',
  'WITH x AS (UPDATE {plans} SET price = 0 RETURNING id) SELECT id FROM x',
  'WITH x AS (SELECT 1) UPDATE {plans} SET price = 0',
  'SELECT 1; UPDATE {plans} SET price = 0',
  'COMMIT; UPDATE {plans} SET price = 0',
  'EXPLAIN ANALYZE UPDATE {plans} SET price = 0',
  'DROP TABLE {plans}',
];

export const answerCases: Cases = {
  async "lists a table's columns in order, with their types"(subject) {
    const { kind, columns } = subject.table('plans');
    assert.equal(kind, 'table');
    const families = columns.map(
      ({ name, type }) => `${name.toLowerCase()} ${type.family.replace('decimal', 'integer')}`,
    );
    assert.deepEqual(families, ['id integer', 'name text', 'price integer', 'serial integer']);
  },

  async 'gives the same schema version while nothing changes'({ engine }) {
    assert.equal(await engine.schemaVersion?.(), await engine.schemaVersion?.());
    assert.equal((await engine.catalog()).dialect, engine.dialect);
  },

  async "keeps the order of rows and the columns' names, and states them for an empty result"(subject) {
    const { columns, rows, cutBy } = await subject.read(
      'SELECT id AS a, name AS b FROM {plans} ORDER BY id DESC',
    );
    const described = columns.map(({ name, numeric }) => `${name.toLowerCase()} ${numeric}`);
    assert.deepEqual(described, ['a true', 'b false']);
    assert.equal(JSON.stringify([rows, cutBy]), '[[[2,"secret-pro"],[1,"secret-basic"]],null]');
    const empty = await subject.read('SELECT id FROM {plans} WHERE id < 0 -- none');
    assert.deepEqual([empty.columns.length, empty.rows, empty.cutBy], [1, [], null]);
  },

  async 'gives an integer past 2^53 as its digits, and NULL as null'(subject) {
    const { rows } = await subject.read('SELECT serial, NULLIF(id, 1) AS other FROM {plans} ORDER BY id');
    assert.equal(JSON.stringify(rows), '[["9007199254740993",null],[7,2]]');
  },

  async 'changes nothing, with no guard in front'(subject) {
    for (const sql of CHANGES)
      for (const fault of await subject.faults(sql))
        assert.ok(['read-only', 'permission', 'invalid'].includes(fault), `${sql}: ${fault}`);
    assert.equal(await subject.value('SELECT min(price) FROM {plans}'), 10);
  },

  async 'calls a mistake in the text invalid'(subject) {
    for (const sql of [
      'SELECT nothing FROM {plans}',
      'SELECT 1 FROM nowhere',
      'SELECT 1 +',
      'SELECT no_such(1)',
    ])
      for (const fault of await subject.faults(sql)) assert.equal(fault, 'invalid', sql);
  },

  // An agent is shown the message of an invalid query, whatever it may not read.
  async 'never calls a failure invalid if its message quotes a row'(subject) {
    const said = await subject.read('SELECT CAST(name AS DECIMAL) FROM {plans}').then(
      () => 'converted',
      (error) => `${error.fault} ${error.message}`,
    );
    assert.doesNotMatch(said, /^(invalid|permission|read-only|timeout|cancelled|connection) .*secret/s);
  },

  async 'gives each of many callers its own answer'(subject) {
    const numbers = Array.from({ length: 25 }, (_, index) => index + 1);
    const answers = numbers.map((n) => subject.value(`SELECT n FROM {numbers} WHERE n = ${n}`));
    assert.deepEqual(await Promise.all(answers), numbers);
  },

  async 'plans a query without running it'(subject) {
    const plan = await subject.engine.plan?.(subject.sql(ENDLESS), LIMITS);
    for (const estimate of [plan?.rowsScanned, plan?.costUsd])
      assert.ok(
        estimate == null || (Number.isFinite(estimate) && estimate >= 0),
        `An estimate is ${estimate}.`,
      );
  },
};
