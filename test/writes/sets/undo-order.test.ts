import { expect, it } from 'vitest';
import { NEEDS } from '../../engines/subjects.js';
import { added, dropped, many, openFirm, readable } from '../../foresight/open-firm.js';
import { describeWith } from '../../support/needs.js';
import { reviewer } from '../shop.js';

const TABLE = `CREATE TABLE person (id INTEGER PRIMARY KEY, boss INTEGER, FOREIGN KEY (boss) REFERENCES person (id));
  INSERT INTO person VALUES (1, NULL), (2, 1)`;

// It alone checks a foreign key at each row, and not at the end of the statement.
describeWith(NEEDS.mysql, 'rows of one step that refer to each other, on mysql', () => {
  it('are undone from the last to the first', async () => {
    const { gateway, file, call } = await openFirm('mysql', TABLE, {
      semantic: readable('person'),
      writes: [
        { name: 'hire', ...many('create', 'person', ['id', 'boss']) },
        { name: 'dismiss', ...many('delete', 'person') },
      ],
    });
    for (const [write, input] of [
      ['hire', added({ id: 3, boss: 2 }, { id: 4, boss: 3 })],
      ['dismiss', dropped(2, 1)],
    ] as const) {
      const { view, run } = await file(write, input);
      expect((await run()).execution).toBe('executed');
      const { entryId } = await gateway.reviews.undo(reviewer('audit'), view.entryId);
      await gateway.reviews.decide(reviewer('lead'), entryId, { decision: 'approve' });
      const outcome = async () => (await gateway.reviews.get(reviewer('lead'), entryId)).outcome;
      await expect.poll(outcome, { timeout: 30_000 }).not.toBeNull();
      expect((await outcome())?.message).toBe('The write was applied.');
    }
    const { data } = await call('run_query', { sql: 'SELECT id, boss FROM person ORDER BY id' });
    expect(data.rows).toEqual([
      [1, null],
      [2, 1],
    ]);
  });
});
