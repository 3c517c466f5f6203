import { escapeText } from '../../tools/prompt/xml.js';
import { isFailure, type Line, type Section } from './section.js';

// XML 1.0 has no way to write most of these, even escaped.
const UNWRITABLE = /(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu;

const content = (text: string): string => escapeText(text.replace(UNWRITABLE, '\uFFFD'));

const attribute = (text: string): string =>
  `"${content(text).replaceAll('"', '&quot;').replaceAll('\n', '&#10;')}"`;

/** A check with no failing row still needs a case to show its verdict. */
function casesOf({ title, verdict, headline, lines }: Section): readonly Line[] {
  const whole = { name: title, statuses: [verdict], notes: [headline] };
  if (verdict === 'failed') return lines.some(isFailure) ? lines : [...lines, { ...whole, outcome: 'fail' }];
  if (lines.length === 0) return [{ ...whole, outcome: verdict === 'passed' ? 'pass' : 'skip' }];
  // Failures that the pass rate allows for must not turn the build red.
  return lines.map((line) => (isFailure(line) ? { ...line, outcome: 'skip' } : line));
}

function testCase(suite: string, { name, statuses, outcome, notes }: Line): string {
  const opening = `    <testcase classname=${attribute(suite)} name=${attribute(name)}`;
  if (outcome === 'pass' && notes.length === 0) return `${opening}/>`;
  const tag = { pass: 'system-out', fail: 'failure', error: 'error', skip: 'skipped' }[outcome];
  const message = [statuses.join(', '), ...notes.slice(0, 1)].join(': ');
  const attributes = outcome === 'pass' ? '' : ` message=${attribute(message)}`;
  return `${opening}>\n      <${tag}${attributes}>${content(notes.join('\n'))}</${tag}>\n    </testcase>`;
}

function counts(cases: readonly Line[]): string {
  const count = (wanted: Line['outcome']): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return `tests="${cases.length}" failures="${count('fail')}" errors="${count('error')}" skipped="${count('skip')}"`;
}

export function junitOf(name: string, sections: readonly Section[]): string {
  const suites = sections.map((section) => ({ title: section.title, cases: casesOf(section) }));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name=${attribute(name)} ${counts(suites.flatMap(({ cases }) => cases))}>`,
    ...suites.flatMap(({ title, cases }) => [
      `  <testsuite name=${attribute(title)} ${counts(cases)}>`,
      ...cases.map((line) => testCase(title, line)),
      '  </testsuite>',
    ]),
    '</testsuites>\n',
  ].join('\n');
}
