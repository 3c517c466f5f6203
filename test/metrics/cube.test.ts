import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { type Asking, asking, databaseWith, ENGINES, sorted } from './support/asking.js';

const SETUP = `
CREATE TABLE buyers (id INTEGER, city VARCHAR(9), joined DATE);
INSERT INTO buyers VALUES (1, 'Oslo', '2020-01-01'), (2, 'Oslo', '2020-01-01'), (3, 'Rome', '2020-01-01');
CREATE TABLE sales (id INTEGER, buyer_id INTEGER, sold DATE, amount INTEGER);
INSERT INTO sales VALUES (1, 1, '2024-01-01', 1), (2, 1, '2024-02-29', 2), (3, 2, '2024-03-31', 4), (4, 3, '2024-04-15', 8);`;

const cubes = (schema: string) => `
cubes:
  - name: sales
    sql: SELECT * FROM ${schema}.sales WHERE amount > 0
    joins: [{ name: buyers, relationship: many_to_one, sql: "{CUBE}.buyer_id = {buyers}.id" }]
    dimensions:
      - { name: id, sql: id, type: number, primary_key: true }
      - { name: sold, sql: sold, type: time }
      - { name: span, type: switch, values: [R2, QTD, "it's all"] }
      - { name: unit, type: switch, values: [euros, cents] }
      - name: price
        type: number
        case: { switch: "{unit}", when: [{ value: cents, sql: "{CUBE}.amount * 100" }], else: { sql: "{CUBE}.amount" } }
    measures:
      - { name: priced, sql: "{price}", type: sum }
      - name: chosen
        multi_stage: true
        type: number
        case:
          switch: "{CUBE.span}"
          when: [{ value: R2, sql: "{rolling}" }, { value: QTD, sql: "{this_quarter}" }]
          else: { sql: "{total}" }
      - { name: total, sql: amount, type: sum }
      - { name: rolling, sql: amount, type: sum, rolling_window: { trailing: 2 month } }
      - { name: this_quarter, sql: amount, type: sum, rolling_window: { type: to_date, granularity: quarter } }
      - name: rolling_before
        multi_stage: true
        sql: "{rolling}"
        type: number
        time_shift: [{ interval: 1 month, type: prior }]
  - name: buyers
    sql_table: ${schema}.buyers
    joins: [{ name: sales, relationship: one_to_many, sql: "{CUBE}.id = {sales}.buyer_id" }]
    dimensions:
      - { name: id, sql: id, type: number, primary_key: true }
      - { name: city, sql: city, type: string }
      - { name: joined, sql: joined, type: time }
      - { name: spent, sql: "{sales.total}", type: number, sub_query: true }
    measures:
      - { name: average_spent, sql: "{CUBE.spent}", type: avg }`;

for (const [engine, needs] of ENGINES)
  describeWith(needs, `Cube's measures on ${engine}`, () => {
    let close: () => Promise<void>;
    let gateway: Asking;
    beforeAll(async () => {
      const database = await databaseWith(engine, SETUP);
      const { schema } = database;
      const path = join(scratchFolder(), 'cubes.yml');
      writeFileSync(path, cubes(schema));
      close = database.close;
      gateway = await asking(database, {
        semantic: { source: { type: 'cube', path }, allowed_tables: [{ schema, tables: ['*'] }] },
      });
    });
    afterAll(() => close());

    it('roll up to the end of each period, or of the range', async () => {
      const metrics = ['sales.rolling', 'sales.this_quarter', 'sales.rolling_before'];
      expect(await gateway.rows({ metrics, group_by: ['sales.sold__month'] })).toEqual([
        ['2024-01-01', 1, 1, null],
        ['2024-02-01', 3, 3, 1],
        ['2024-03-01', 6, 7, 3],
        ['2024-04-01', 12, 8, 6],
        ['2024-05-01', 8, 8, 12],
        ['2024-06-01', null, 8, 8],
      ]);
      expect(await gateway.rows({ metrics, time_range: { start: '2024-03', end: '2024-03' } })).toEqual([
        [6, 7, 3],
      ]);
      expect(gateway.refusal({ metrics, group_by: ['buyers.joined__month'] }).code).toBe(
        'unsupported-metric',
      );
    });

    it('follow a switch that is grouped by or set, and refuse one that is neither', async () => {
      const march = { metrics: ['chosen', 'total'], time_range: { start: '2024-03', end: '2024-03' } };
      expect(sorted(await gateway.rows({ ...march, group_by: ['sales.span'] }))).toEqual([
        ['QTD', 7, 4],
        ['R2', 6, 4],
        ["it's all", 4, 4],
      ]);
      expect(await gateway.rows({ ...march, where: "sales.span = 'QTD' AND sales.id > 1" })).toEqual([
        [6, 4],
      ]);
      expect(
        await gateway.rows({ ...march, group_by: ['sales.span'], where: "sales.span IN ('QTD', 'R2')" }),
      ).toEqual([
        ['QTD', 7, 4],
        ['R2', 6, 4],
      ]);
      expect(await gateway.rows({ metrics: ['priced'], group_by: ['sales.unit'] })).toEqual([
        ['cents', 1500],
        ['euros', 15],
      ]);
      expect(await gateway.rows({ metrics: [], group_by: ['sales.unit'] })).toEqual([['cents'], ['euros']]);
      for (const where of [
        null,
        "sales.span = 'qtd'",
        "sales.span <> 'QTD'",
        "sales.span = 'R2' OR sales.id = 1",
      ])
        expect(gateway.refusal({ ...march, where }).choices).toEqual(['R2', 'QTD', "it's all"]);
      expect(gateway.dimensions(['chosen'], {}, 'unit')).toMatchObject([
        { description: 'One of: euros, cents.' },
      ]);
    });

    it('read a metric for each row of a cube', async () => {
      expect(
        await gateway.rows({ metrics: ['buyers.average_spent', 'sales.total'], group_by: ['buyers.city'] }),
      ).toEqual([
        ['Oslo', 3.5, 7],
        ['Rome', 8, 8],
      ]);
    });
  });
