import { readFileSync } from 'node:fs';
import type { Dialect } from '../../../src/sql/dialect.js';
import { sharedPath } from '../../support/needs.js';

export const sharedText = (...path: string[]) => readFileSync(sharedPath(...path), 'utf8');

export const sharedLines = <Line>(...path: string[]): Line[] =>
  sharedText(...path)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export const corpus = (name: string) =>
  sharedLines<{ id: string; dialect: Dialect; db: string; sql: string }>('corpora', `${name}.jsonl`);
