import { groupBy } from '../../common/collections.js';
import { quoted } from '../../common/yaml/index.js';
import type { Example } from '../corpus/example.js';
import {
  describeCaller,
  exampleCaller,
  holdsFor,
  isExactlyFor,
  type RecordedCaller,
} from '../corpus/example-caller.js';
import { type Attempt, conclusionOf } from './attempt.js';
import type { SavedEvent } from './read-events.js';

export interface LoadedAttempts {
  readonly attempts: readonly Attempt[];
  /** Those that name no one example of the corpus, each with its file and line. */
  readonly unmatched: readonly string[];
  /** Damaged lines, and calls made before any question was started. */
  readonly warnings: readonly string[];
}

/** A model copies a question with small liberties. */
const gist = (question: string): string =>
  question
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[‘’]/g, "'")
    .trim()
    .replace(/ ?[?.!]$/, '');

/** Reads saved attempts, and pairs each with the example of its id, or else of its question. */
export async function loadAttempts(
  paths: string | readonly string[],
  examples: readonly Example[],
): Promise<LoadedAttempts> {
  const { readEvents } = await import('./read-events.js');
  const byId = groupBy(examples, ({ id }) => (id ? [id] : []));
  const byQuestion = groupBy(examples, ({ question }) => (question ? [gist(question)] : []));
  const attempts: Attempt[] = [];
  const unmatched: string[] = [];
  const warnings: string[] = [];
  for (const path of new Set([paths].flat()))
    for (const events of groupBy(await readEvents(path), ({ attempt }) => [attempt]).values()) {
      const place = `${path}:${events[0]?.line}`;
      for (const { event, line } of events)
        if (event === 'torn')
          warnings.push(`${path}:${line}: This line is not whole JSON, so its attempt fails.`);
      const [start, ...otherStarts] = events.filter((each) => each.event === 'start');
      if (!start || otherStarts.length > 0) {
        unmatched.push(`${place}: The attempt must have exactly one "start" line.`);
        continue;
      }
      if (start.example === null) {
        warnings.push(`${place}: Calls made before start_question belong to no example, and are left out.`);
        continue;
      }
      const named = byId.get(start.example) ?? byQuestion.get(gist(start.example)) ?? [];
      const [example, ...others] = closest(named, start);
      if (example && others.length === 0) attempts.push(attemptOf(example, start, events));
      else
        unmatched.push(
          `${place}: ${example ? 'Several examples have' : 'No example has'} the id or question ${quoted(start.example)}.`,
        );
    }
  return { attempts, unmatched, warnings };
}

/** One question is often certified once for each caller. */
function closest(named: readonly Example[], ran: RecordedCaller): readonly Example[] {
  const fits = [isExactlyFor, holdsFor].map((test) => named.filter((example) => test(example, ran)));
  return fits.find(({ length }) => length > 0) ?? named;
}

function attemptOf(example: Example, ran: RecordedCaller, events: readonly SavedEvent[]): Attempt {
  const calls = events
    .filter((each) => each.event === 'call')
    .map(({ version, attempt, event, line, elapsedSeconds, ...call }) => call)
    .sort((a, b) => a.sequence - b.sequence);
  const conclusion = conclusionOf(events.findLast((each) => each.event === 'answer') ?? {});
  const damage =
    events.some(({ event }) => event === 'torn') || calls.some(({ sequence }, index) => sequence !== index)
      ? 'part of its record is lost.'
      : null;
  const isVouchedFor = ran.principal === undefined && !ran.roles && !ran.attributes;
  const impostor =
    isVouchedFor || holdsFor(example, ran)
      ? null
      : `it ran as ${describeCaller(ran)}, and the example is for ${describeCaller(exampleCaller(example))}.`;
  return {
    example,
    calls,
    ...conclusion,
    error: conclusion.error ?? damage ?? impostor,
    elapsedSeconds: events.findLast((each) => 'elapsedSeconds' in each)?.elapsedSeconds ?? 0,
  };
}
