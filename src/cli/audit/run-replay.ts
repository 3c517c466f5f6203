import { randomUUID } from 'node:crypto';
import { openReading, type ReadingOptions } from '../../gateway/open-reading.js';
import { type Difference, type Replay, replay } from '../../gateway/replay/replay.js';
import { BLOCKED_OR_FAILED } from '../exit-status.js';
import { type DocketFlags, withDocket } from '../open-docket.js';
import { printable } from '../terminal.js';
import { warn } from '../warn.js';
import { type PeriodFlags, periodOf } from './period.js';

export interface ReplayFlags
  extends DocketFlags,
    PeriodFlags,
    Pick<ReadingOptions, 'db' | 'setup' | 'lenient'> {
  readonly contract: string;
  readonly tenant?: string;
  readonly failOnRefused?: boolean;
  readonly json?: boolean;
}

const LONGEST_QUERY = 400;

export async function runReplay(flags: ReplayFlags): Promise<void> {
  const period = await periodOf(flags);
  // No value is masked, so any key serves.
  const reading = await openReading({ ...flags, maskKey: randomUUID() });
  try {
    reading.warnings.forEach(warn);
    const unjudged = reading.contract.semantic.rules.filter(
      ({ result_check, enforcement }) => result_check && enforcement === 'block',
    );
    for (const { name } of unjudged)
      warn(`Rule ${name} checks rows, so a replay cannot say what it would refuse.`);
    const result = await withDocket(flags, { create: false }, (storage) =>
      replay(reading, storage, { ...period, tenant: flags.tenant, lenient: flags.lenient }),
    );
    if (result.checked === 0) warn('The log holds no query of this contract in that period.');
    console.log(flags.json ? JSON.stringify(result) : describe(result));
    if (flags.failOnRefused && result.newly_refused.length > 0) process.exitCode = BLOCKED_OR_FAILED;
  } finally {
    await reading.database.close();
  }
}

function describe({ checked, skipped, newly_refused: refused, newly_allowed: allowed }: Replay): string {
  const rest = skipped > 0 ? ` ${skipped} more could not be judged.` : '';
  return [
    ...refused.map((difference) => paragraph('REFUSED', '', difference)),
    ...allowed.map((difference) => paragraph('ALLOWED', 'was ', difference)),
    `Checked ${checked} recorded ${checked === 1 ? 'query' : 'queries'}: ${refused.length} newly refused, ${allowed.length} newly allowed.${rest}`,
  ].join('\n\n');
}

function paragraph(verdict: string, tense: string, difference: Difference): string {
  const { tenant, principal, roles, tool, sql, request, code, rule, message, count } = difference;
  const who = [
    principal ?? 'anonymous',
    ...(roles.length > 0 ? [`as ${roles.join(', ')}`] : []),
    ...(tenant === 'default' ? [] : [`in ${tenant}`]),
  ].join(' ');
  const asked = (sql ?? JSON.stringify(request)).replace(/\s+/g, ' ').trim();
  return [
    `${verdict}  ${tool} by ${who}${count > 1 ? `, ${count} times` : ''}`,
    `  ${asked.length > LONGEST_QUERY ? `${asked.slice(0, LONGEST_QUERY)}…` : asked}`,
    `  ${tense}${code}${rule ? ` (${rule})` : ''}${message ? `: ${message}` : ''}`,
  ]
    .map(printable)
    .join('\n');
}
