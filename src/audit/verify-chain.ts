import type { AuditEvent, AuditFault, ChainPoint, Verification } from './audit-log.js';
import { GENESIS, nextPoint } from './chain.js';

/** A stored record, as found. */
export interface Link extends ChainPoint {
  /** Of the content that is there now, or that was there when it was erased. */
  readonly digest: string;
  readonly event: AuditEvent | null;
  readonly erasedBy: number | null;
}

export interface ChainEnds {
  /** The last record that retention removed. */
  readonly start: ChainPoint;
  readonly head: ChainPoint;
  readonly lastStored: number;
  /** Of a part of the chain, whose start is accounted for by a record beyond it. */
  readonly startIsExplained?: boolean;
}

export interface ChainSource {
  ends(): Promise<ChainEnds>;
  /** Stored records with `after < seq <= through`, in order. */
  links(after: number, through: number): AsyncIterable<Link>;
}

/** Checks the whole chain. */
export async function verifyChain(source: ChainSource, keptHead: string | undefined): Promise<Verification> {
  for (;;) {
    const ends = await source.ends();
    const verification = await walk(source, ends, keptHead);
    // Retention may have removed records from under the walk.
    if (verification.ok || (await source.ends()).start.seq === ends.start.seq) return verification;
  }
}

async function walk(
  source: ChainSource,
  { start, head, lastStored, startIsExplained = false }: ChainEnds,
  keptHead: string | undefined,
): Promise<Verification> {
  let last = start;
  let erased = 0;
  startIsExplained ||= start.seq === 0 && start.hash === GENESIS.hash;
  let keptHeadSeen = keptHead === undefined || keptHead === start.hash;
  const purgeLists = purgeListsOf(source);
  const result = (fault: AuditFault | null): Verification => ({
    ok: fault === null,
    fault,
    head: last,
    checked: last.seq - start.seq,
    erased,
    removedThrough: start.seq,
  });

  for await (const link of source.links(start.seq, head.seq)) {
    const expected = nextPoint(last, link.digest);
    if (link.seq !== expected.seq) return result(missing(expected.seq));
    if (link.hash !== expected.hash) return result(altered(link.seq, 'it does not match its hash'));
    if (link.event === null) {
      if (!(await purgeLists(link))) return result(altered(link.seq, 'it is erased, and no purge lists it'));
      erased++;
    } else if (link.event.kind === 'retention') {
      startIsExplained ||= link.event.detail.through === start.seq && link.event.detail.hash === start.hash;
    }
    keptHeadSeen ||= link.hash === keptHead;
    last = expected;
  }
  if (last.seq < head.seq) return result(missing(last.seq + 1));
  if (last.hash !== head.hash) return result(altered(last.seq, 'it does not match the stored head'));
  if (lastStored > head.seq) return result(altered(head.seq + 1, 'it lies beyond the stored head'));
  if (!startIsExplained) {
    const message = `Records up to ${start.seq} are missing, and no retention record accounts for them.`;
    return result({ code: 'missing', seq: 1, message });
  }
  return result(keptHeadSeen ? null : headNotFound(start.seq));
}

/** Whether the purge that an erased record names does list it. The walk checks that purge in its turn. */
function purgeListsOf(source: ChainSource): (link: Link) => Promise<boolean> {
  const unseen = new Map<number, Set<unknown>>();
  return async ({ seq, erasedBy }) => {
    if (erasedBy === null || erasedBy <= seq) return false;
    if (!unseen.has(erasedBy)) {
      for await (const { event } of source.links(erasedBy - 1, erasedBy)) {
        const listed = event?.kind === 'purge' ? event.detail.erased : null;
        if (Array.isArray(listed)) unseen.set(erasedBy, new Set(listed.filter((other) => other >= seq)));
      }
    }
    const listed = unseen.get(erasedBy);
    const found = listed?.delete(seq) ?? false;
    if (listed?.size === 0) unseen.delete(erasedBy);
    return found;
  };
}

const missing = (seq: number): AuditFault => ({ code: 'missing', seq, message: `Record ${seq} is missing.` });

const altered = (seq: number, cause: string): AuditFault => ({
  code: 'altered',
  seq,
  message: `Record ${seq} was altered: ${cause}.`,
});

function headNotFound(removedThrough: number): AuditFault {
  const orRemoved =
    removedThrough > 0
      ? `, or that head is among records 1 to ${removedThrough}, which retention removed`
      : '';
  const message = `The chain does not pass through the given head: the log was rewritten or cut short${orRemoved}.`;
  return { code: 'head-not-found', seq: null, message };
}
