// The Docket reads what declared writes store without importing them, so this holds the two together.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openGateway } from '../../src/index.js';
import { scratchFolder } from '../support/scratch.js';
import { describeOnEachStore } from '../support/storage.js';

const TABLES = `
  CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT NOT NULL, phone TEXT);
  CREATE TABLE notes (id INTEGER PRIMARY KEY, person_id INTEGER REFERENCES people (id), body TEXT);
  WITH RECURSIVE n (id) AS (SELECT 20001 UNION ALL SELECT id + 1 FROM n WHERE id < 21500)
  INSERT INTO people SELECT id, 'Ana Silva', '912 ' || (id + 50000) FROM n;
  UPDATE people SET name = 'Zoë Quintela' WHERE id = 21499;
  INSERT INTO notes VALUES (90000, NULL, 'first');`;

const CONTRACT = `name: phones
semantic: { allowed_tables: [{ schema: main, tables: [people, notes] }] }
writes:
  - { name: set_phone, table: main.people, operation: update, key: [id], fields: { phone: {} } }
  - { name: fix_phones, table: main.people, operation: update, key: [id], max_rows: 2000, fields: { phone: {} } }
  - { name: add_notes, table: main.notes, operation: create, key: [id], max_rows: 50, fields: { person_id: {}, body: {} } }`;

const dana = { role: 'reviewer', name: 'dana', tenant: 'default' } as const;

describeOnEachStore('a search of declared writes', (freshUrl) => {
  it('finds any row of a set by its label, key and values, corrections and new keys included', async () => {
    const folder = scratchFolder();
    const [contract, file] = [join(folder, 'contract.yml'), join(folder, 'people.sqlite')];
    writeFileSync(contract, CONTRACT);
    const database = new DatabaseSync(file);
    database.exec(TABLES);
    database.close();
    const { session, reviews, close } = await openGateway({
      contract,
      db: `sqlite:${file}`,
      docket: await freshUrl(),
    });
    onTestFinished(close);
    const propose = async (name: string, input: object) => {
      const tool = session({ principal: 'bot' }).tools.find((each) => each.name === name);
      const result = await tool?.call({ reason: 'Unsearchable', ...input });
      expect(result?.refusal, result?.text).toBeUndefined();
      return String(result?.data?.entryId);
    };
    const found = async (text: string) =>
      (await reviews.list(dana, { search: { text } })).items.map(({ write }) => write);

    await propose('set_phone', { key: { id: 21499 }, values: { phone: 'none' } });
    const phones = await propose('fix_phones', {
      from_query: "SELECT id, replace(phone, ' ', '') AS phone FROM people",
    });
    const rows = Array.from({ length: 30 }, () => ({ values: { person_id: 21499, body: 'Called' } }));
    const notes = await propose('add_notes', { rows });
    expect(await found('people id 21499')).toEqual(['set_phone', 'fix_phones']);
    for (const text of ['20001', '21500', '912 71500', '91271500'])
      expect(await found(text), text).toEqual(['fix_phones']);
    for (const text of ['1500', 'unsearchable', '90030']) expect(await found(text), text).toEqual([]);
    expect(await found('zoe quintela')).toEqual(['set_phone', 'fix_phones', 'add_notes']);

    await reviews.decide(dana, phones, {
      decision: 'approve',
      corrections: [{ row: 7, values: { phone: 'unlisted' } }],
    });
    await reviews.decide(dana, notes, { decision: 'approve' });
    await vi.waitUntil(async () => (await reviews.get(dana, notes)).execution === 'executed', 60_000);
    expect([await found('unlisted'), await found('90030')]).toEqual([['fix_phones'], ['add_notes']]);
  });
});
