import { sharedLines, sharedText } from '../../sql/support/corpora.js';
import { sharedData } from '../../support/needs.js';

export interface Case {
  id: string;
  kind: string;
  dialect: string;
  principal: string | null;
  sql: string;
  expect: 'allow' | 'block';
  why: string;
}

export const guardCases = sharedData('guard-cases');

export const cases = guardCases.present ? sharedLines<Case>('guard-cases', 'cases.jsonl') : [];

export const setupSql = () => sharedText('guard-cases', 'setup.sql');
