import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openGateway, type SessionOptions } from '../../src/index.js';
import {
  createAttempt,
  loadAttempts,
  loadExamples,
  parseExamples,
  Recorder,
  saveAttempt,
} from '../../src/verify.js';
import { countersign } from '../support/cli.js';
import { connectMcp } from '../support/mcp-client.js';
import { scratchFolder } from '../support/scratch.js';
import { exampleOf, fileWith, shop, shopFlags, shopPath } from './setup.js';

const REVENUE = { sql: "SELECT SUM(total) FROM shop.orders WHERE status = 'paid'" };
const BLOCKED = { sql: 'SELECT email FROM shop.customers' };
const LOOKUP = { metric_name: 'revenue' };

const newFile = () => join(scratchFolder(), 'new', 'attempts.jsonl');

async function sessionWith(options: SessionOptions) {
  const gateway = await openGateway({ ...shop, docket: 'memory:' });
  onTestFinished(() => gateway.close());
  return gateway.session({ principal: 'analyst', ...options });
}

describe('the recorder', () => {
  it('logs every call, one that a budget stopped too, and no rows', async () => {
    const recorder = new Recorder();
    const { call } = await sessionWith({ recorder });
    await call('lookup_metric', LOOKUP);
    await call('lookup_metric', { metric_name: 'revenu' });
    await call('inspect_query', BLOCKED);
    await call('run_query', REVENUE);
    await call('run_query', { sql: 'SELECT name, CURRENT_DATE FROM shop.customers' });
    await call('run_query', 'nonsense');
    for (const input of [BLOCKED, BLOCKED, BLOCKED, REVENUE]) await call('run_query', input);
    const calls = recorder.consume();
    expect(calls.map(({ outcome }) => outcome).join(' ')).toBe(
      'ok miss ok ok ok error blocked blocked blocked blocked',
    );
    expect(calls[3]).toMatchObject({
      sequence: 3,
      args: REVENUE,
      scalar: 245,
      rowCount: 1,
      relativeTime: null,
    });
    expect(calls[4]).toMatchObject({ scalar: null, rowCount: 4, relativeTime: 'CURRENT_DATE' });
    expect(calls[9].detail).toBe('budget-exceeded');
    expect(JSON.stringify(calls)).not.toContain('Ingrid');
    expect(() => recorder.consume()).toThrow('has been read');
  });

  it("keeps the first query's rows on request, in the order of its columns", async () => {
    const recorder = new Recorder({ keepRows: true });
    const { call } = await sessionWith({ recorder, rowFormat: 'records' });
    await call('run_query', { sql: `SELECT 'a' AS k, 1 AS "2025"` });
    await call('run_query', { sql: 'SELECT 9007199254740993' });
    expect(recorder.consume().map(({ result, scalar }) => result?.rows ?? scalar)).toEqual([
      [['a', 1]],
      '9007199254740993',
    ]);
  });
});

describe('a file of attempts', () => {
  const example = exampleOf({ id: 'a', question: 'What’s  new?' });
  const line = (attempt: string, fields: object) => `${JSON.stringify({ version: 1, attempt, ...fields })}\n`;
  const start = (attempt: string, name: string | null, rest = {}) =>
    line(attempt, { event: 'start', example: name, ...rest });
  const load = (text: string, examples = [example]) =>
    loadAttempts(fileWith(text, 'attempts.jsonl'), examples);

  it('gives back what was saved, with CRLF and a BOM too', async () => {
    const recorder = new Recorder({ keepRows: true });
    await (await sessionWith({ recorder })).call('run_query', REVENUE);
    const attempt = createAttempt(example, recorder, {
      finalAnswer: '9007199254740993',
      foreignToolCalls: ['x'],
    });
    const path = newFile();
    saveAttempt(path, attempt);
    saveAttempt(path, attempt);
    const resaved = `\uFEFF${readFileSync(path, 'utf8').replaceAll('\n', '\r\n\r\n')}`;
    expect(await load(resaved)).toEqual({ attempts: [attempt, attempt], unmatched: [], warnings: [] });
  });

  it('loses only the attempt whose line was cut short, wherever the cut falls', async () => {
    const torn = line('00000000-0000-4000-8000-000000000000', { event: 'answer', finalAnswer: 1 }).trimEnd();
    for (const length of [1, 5, 12, 30, 61, 62, torn.length - 1]) {
      const path = fileWith(start('00000000-0000-4000-8000-000000000000', 'a'), 'attempts.jsonl');
      appendFileSync(path, torn.slice(0, length));
      saveAttempt(path, createAttempt(example, new Recorder()));
      const { attempts } = await loadAttempts(path, [example]);
      expect(attempts.map(({ error }) => error)).toEqual([
        length > 60 ? 'part of its record is lost.' : null,
        null,
      ]);
    }
  });

  it('pairs attempts by id, question and principal, and lists the rest', async () => {
    const twins = parseExamples(['x', 'y'].map((principal) => ({ sql: 'a', question: 'q', principal })));
    const { attempts, unmatched, warnings } = await load(
      start('1', "what's new") +
        start('2', 'q', { principal: 'y' }) +
        start('3', 'q') +
        start('4', 'b') +
        start('5', null),
      [example, ...twins],
    );
    expect(attempts.map((attempt) => attempt.example)).toEqual([example, twins[1]]);
    expect(unmatched).toEqual([
      expect.stringContaining(':3: Several'),
      expect.stringContaining(':4: No example'),
    ]);
    expect(warnings).toHaveLength(1);
    const impostor = await load(start('1', 'q', { principal: 'y' }), [twins[0]]);
    expect(impostor.attempts[0].error).toContain('it ran as y');
  });

  it.each([
    ['id,answer\n', ':2: This line is not JSON.'],
    [line('1', { version: 2 }), ':2: version: This is version 2 of the format. Upgrade'],
    [line('1', { event: 'answer', finalAnswer: '1,000' }), ':2: finalAnswer: '],
    [line('1', { event: 'answer', final_answer: 1 }), ':2: Unrecognized key: "final_answer"'],
    [line('1', { event: 'answer', finalRows: [[1]] }), ':2: finalRows: '],
  ])('refuses %j with its line', async (text, message) => {
    await expect(load(start('1', 'a') + text)).rejects.toThrow(message);
  });
});

describe('mcp --record', () => {
  const flags = (path: string) => [
    ...shopFlags,
    '--docket',
    'memory:',
    '--principal',
    'analyst',
    '--record',
    path,
  ];
  const evaluate = async (path: string, ...more: string[]) => {
    const { status, stdout } = await countersign([
      'eval',
      '--examples',
      shopPath('examples.yml'),
      '--attempts',
      path,
      '--json',
      ...more,
    ]);
    return { status, ...JSON.parse(stdout) };
  };

  it('keeps the attempts of processes that share a file and are killed', async () => {
    const path = newFile();
    const named = [...flags(path), '--example', 'revenue'];
    const [good, lazy, idle] = await Promise.all([
      connectMcp(named),
      connectMcp(named),
      connectMcp(named),
      connectMcp(named),
    ]);
    await good.call('lookup_metric', LOOKUP);
    await lazy.call('run_query', REVENUE);
    await good.call('run_query', REVENUE);
    const offered = (await idle.client.listTools()).tools.map(({ name }) => name);
    expect([offered.includes('submit_answer'), offered.includes('start_question')]).toEqual([true, false]);
    await Promise.all([good.kill(), lazy.kill(), idle.kill()]);

    expect(await evaluate(path)).toMatchObject({
      status: 1,
      ok: false,
      examples: [
        {
          id: 'revenue',
          passRate: 1 / 3,
          attempts: [{ passed: true }, { protocol: 'violated' }, { answer: 'error' }],
        },
      ],
      unattempted: ['revenue-by-country', 'revenue-by-month'],
    });
    expect(await evaluate(path, '--min-pass-rate', '0.3')).toMatchObject({ status: 0, ok: true });
    expect(await evaluate(path, '--min-pass-rate', '0.3', '--require-all')).toMatchObject({ status: 1 });
  });

  it('gives each question its own attempt and budget', async () => {
    const path = newFile();
    const { call, client } = await connectMcp([...flags(path), '--record-rows']);
    expect(client.getInstructions()).toContain('Call start_question first');
    expect(await call('submit_answer', { answer: 1 })).toMatchObject({ isError: true });
    await call('start_question', { question: 'what is our revenue' });
    for (const input of [BLOCKED, BLOCKED, BLOCKED]) await call('run_query', input);
    expect((await call('run_query', REVENUE)).data.code).toBe('budget-exceeded');
    expect((await call('submit_answer', { answer: '€245' })).text).toContain('no unit');
    await call('submit_answer', { answer: '245.00' });

    await call('start_question', { question: 'revenue-by-country' });
    await call('lookup_metric', LOOKUP);
    await call('run_query', { sql: (await loadExamples(shopPath('examples.yml')))[1].sql });
    const graded = async (...more: string[]) =>
      (await evaluate(path, ...more)).examples.flatMap((each: { attempts: object[] }) => each.attempts);
    expect(await graded()).toMatchObject([
      { answer: 'match', protocol: 'contaminated' },
      { answer: 'skipped' },
    ]);
    expect((await graded('--grade-sole-query'))[1]).toMatchObject({
      answer: 'match',
      answerSource: 'sole_query',
    });
  });

  it.each(['- sql: SELECT 1\n', '{"version":1,"name":"a"}', '\n\nnotes'])(
    'does not add to a file that holds %j',
    async (text) => {
      const path = fileWith(text);
      expect(await countersign(['mcp', ...flags(path)])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('Cannot record'),
      });
      expect(readFileSync(path, 'utf8')).toBe(text);
    },
  );
});
