import { expect, it } from 'vitest';
import { describeEngine } from './subjects.js';

const TYPES = {
  sqlite: ['TEXT', 'TEXT COLLATE BINARY', 'TEXT COLLATE NOCASE', `TEXT DEFAULT '' COLLATE "RTrim"`],
  duckdb: [
    'TEXT',
    ...['C', '"binary"', 'NOCASE', 'NOACCENT', 'NFC', 'de'].map((each) => `TEXT COLLATE ${each}`),
  ],
  postgres: [
    'text',
    'varchar(80)',
    'text COLLATE "de-x-icu"',
    'text COLLATE loose',
    'citext',
    'char(80)',
    'name',
    'email',
    'code',
    'label',
  ],
};

const POSTGRES_TYPES = `
  CREATE EXTENSION citext;
  CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
  CREATE DOMAIN word AS citext; CREATE DOMAIN email AS word;
  CREATE DOMAIN code AS char(80); CREATE DOMAIN label AS text COLLATE loose;`;

const STORED = 'é'.padEnd(62, 'a');
const LOOKALIKES = [
  STORED.replace('a', 'A'),
  STORED.replace('é', 'e'),
  STORED.normalize('NFD'),
  `${STORED} `,
];

for (const name of ['sqlite', 'duckdb', 'postgres'] as const) {
  const types = TYPES[name];
  const setup = `
    ${name === 'postgres' ? POSTGRES_TYPES : ''}
    CREATE TABLE words (${types.map((type, index) => `c${index} ${type}`)});
    INSERT INTO words VALUES (${types.map(() => `'${STORED}'`)})`;

  describeEngine(name, setup, (shop) => {
    it.each(types)('says whether %s takes other text for equal', async (type) => {
      const column = (await shop.table('words'))?.columns[types.indexOf(type)];
      const matches = LOOKALIKES.map((text) => `${column?.name} = '${text}'`).join(' OR ');
      const count = await shop.value(`SELECT count(*) FROM words WHERE ${matches}`);
      expect(Boolean(column?.type.comparesLoosely)).toBe(count === 1);
      if (count === 1 && type.includes('COLLATE')) expect(column?.type.collation).toBeDefined();
    });
  });
}
