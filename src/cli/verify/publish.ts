import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, SetupError } from '../../common/setup-error.js';
import { junitOf } from '../../verify/reports/junit.js';
import { markdownOf } from '../../verify/reports/markdown.js';
import { notable, type Section } from '../../verify/reports/section.js';
import { BLOCKED_OR_FAILED } from '../exit-status.js';
import { printable, table } from '../terminal.js';
import type { ReportFlags } from './flags.js';

export interface Findings {
  readonly command: string;
  readonly sections: readonly Section[];
  /** One row for each example, under a heading. The first cell is its label. */
  readonly overview: readonly [heading: readonly string[], ...rows: (readonly string[])[]];
  readonly json: object;
}

const LONGEST_LABEL = 60;

const shortened = (label: string): string =>
  label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label;

function sectionText(section: Section): string {
  const lines = notable(section).flatMap(({ name, statuses, notes }) => [
    `  ${printable(name)}: ${statuses.join(', ')}`,
    ...notes.map((note) => `    ${printable(note)}`),
  ]);
  return [`${section.title}: ${section.verdict}, ${section.headline}`, ...lines].join('\n');
}

/** Prints the findings, writes the reports that were asked for, and sets the exit status. */
export async function publish(
  { command, sections, overview, json }: Findings,
  flags: ReportFlags,
): Promise<void> {
  const ok = sections.every(({ verdict }) => verdict !== 'failed');
  if (!ok) process.exitCode = BLOCKED_OR_FAILED;
  const [heading, ...rows] = overview;
  const examples = table(
    heading,
    rows.map(([label = '', ...cells]) => [shortened(label), ...cells]),
  );
  const ending = `${command} ${ok ? 'passed' : 'failed'}`;
  try {
    if (flags.markdown) await save(flags.markdown, `## ${ending}\n\n${markdownOf(sections)}`);
    if (flags.junit) await save(flags.junit, junitOf(command, sections));
  } finally {
    console.log(
      flags.json
        ? JSON.stringify({ ok, ...json })
        : [...(rows.length > 0 ? [examples] : []), sections.map(sectionText).join('\n'), ending].join('\n\n'),
    );
  }
}

async function save(path: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  } catch (error) {
    throw new SetupError(`Cannot write the report ${path}: ${messageOf(error)}`);
  }
}
