// Reads the program that EXPLAIN prints. Unlike a query plan it names what is read by its root page, so aliases
// and views hide nothing.

export interface Instruction {
  readonly addr: number;
  readonly opcode: string;
  readonly p1: number;
  readonly p2: number;
  readonly p3: number;
  readonly p4: string | null;
}

/** Undefined for all but a number or NULL that the query spells out. */
type Constant = number | null | undefined;

/** A comparison with the first columns of a key. */
export interface Bound {
  readonly operator: string;
  readonly values: readonly Constant[];
  /** Where its last value is computed. The two ends of an equality share that. */
  readonly loadedAt: number | undefined;
}

/** One pass over a table or an index. */
export interface Visit {
  readonly rootPage: number;
  readonly bounds: readonly Bound[];
  /** The rows after which it stops, whatever they hold. */
  readonly most: number;
}

const STARTS: Readonly<Record<string, string>> = { SeekGE: '>=', SeekGT: '>', SeekLE: '<=', SeekLT: '<' };
/** Each leaves the loop, so the rows that are read meet its opposite. */
const INDEX_ENDS: Readonly<Record<string, string>> = { IdxGT: '<=', IdxGE: '<', IdxLT: '>=', IdxLE: '>' };
const ROWID_ENDS: Readonly<Record<string, string>> = { Gt: '<=', Ge: '<', Lt: '>=', Le: '>' };
const WHOLE = /^(?:Rewind|Last|Count)$/;
const ONE_ROW = /^(?:SeekRowid|NotExists|Found|NotFound)$/;
const STEP = /^(?:Next|Prev)$/;
const CONDITION = /^(?:Eq|Ne|Lt|Le|Gt|Ge|If|IfNot|IsNull|NotNull|Found|NotFound|Filter|Goto)$/;
const WRITES_P2 =
  /^(?:Integer|Int64|Real|String8|Blob|Null|Variable|Rowid|IdxRowid|S?Copy|IntCopy|Not|BitNot)$/;
const WRITES_P3 = /^(?:V?Column|Function|PureFunc|Add|Subtract|Multiply|Divide|Remainder|Concat)$/;

export function visitsOf(program: readonly Instruction[]): Visit[] {
  const rootPages = new Map(
    program.filter(({ opcode }) => /^(?:OpenRead|ReopenIdx)$/.test(opcode)).map(({ p1, p2 }) => [p1, p2]),
  );
  return program.flatMap((start): Visit[] => {
    const rootPage = rootPages.get(start.p1);
    if (rootPage === undefined) return [];
    if (ONE_ROW.test(start.opcode)) return [{ rootPage, bounds: [], most: 1 }];
    if (!WHOLE.test(start.opcode) && !STARTS[start.opcode]) return [];
    if (start.opcode === 'Count') return [{ rootPage, bounds: [], most: Infinity }];
    const step = program.find(
      ({ addr, opcode, p1 }) => addr > start.addr && p1 === start.p1 && STEP.test(opcode),
    );
    if (!step) return [{ rootPage, bounds: [], most: 1 }];
    const loop = program.slice(start.addr, step.addr + 1);
    return [{ rootPage, bounds: boundsOf(program, loop), most: rowsUntilLeft(program, loop, step) }];
  });
}

function boundsOf(program: readonly Instruction[], loop: readonly Instruction[]): Bound[] {
  const cursor = loop[0]?.p1;
  const end = loop.at(-1)?.addr ?? 0;
  return loop.flatMap(({ addr, opcode, p1, p2, p3, p4 }, index): Bound[] => {
    const bound = (operator: string, first: number, length: number): Bound => ({
      operator,
      values: Array.from({ length }, (_, offset) => constantOf(writerOf(program, first + offset, addr))),
      loadedAt: writerOf(program, first + length - 1, addr)?.addr,
    });
    const onKey = p1 === cursor && (index === 0 ? STARTS[opcode] : INDEX_ENDS[opcode]);
    if (onKey) return [bound(onKey, p3, Number(p4) || 1)];
    const before = loop[index - 1];
    const onRowid = before?.opcode === 'Rowid' && before.p1 === cursor && before.p2 === p3 && p2 > end;
    return onRowid && ROWID_ENDS[opcode] ? [bound(ROWID_ENDS[opcode], p1, 1)] : [];
  });
}

/** A LIMIT, or `min` and `max`, ends a loop early, unless a condition can pass over any number of rows. */
function rowsUntilLeft(
  program: readonly Instruction[],
  loop: readonly Instruction[],
  step: Instruction,
): number {
  const skips = ({ opcode, p2 }: Instruction): boolean =>
    CONDITION.test(opcode) && p2 <= step.addr && STEP.test(program[p2]?.opcode ?? '');
  if (loop.some(skips)) return Infinity;
  const last = loop.at(-2);
  if (last?.opcode === 'Goto' && last.p2 > step.addr) return 1;
  const limit = loop.find(({ opcode, p2 }) => opcode === 'DecrJumpZero' && p2 > step.addr);
  const offset = program.find(({ opcode, p1 }) => opcode === 'OffsetLimit' && p1 === limit?.p1);
  const count = (register: number): number => constantOf(writerOf(program, register, step.addr)) ?? -1;
  const counts = [limit ? count(limit.p1) : -1, offset ? count(offset.p3) : 0];
  return counts.every((each) => each >= 0) ? counts.reduce((sum, each) => sum + each) : Infinity;
}

/** What has filled a register by `addr`. Constants that never change are loaded at the program's end. */
function writerOf(program: readonly Instruction[], register: number, addr: number): Instruction | undefined {
  const writes = ({ opcode, p2, p3 }: Instruction): boolean =>
    (WRITES_P2.test(opcode) && p2 === register) || (WRITES_P3.test(opcode) && p3 === register);
  return program.findLast((each) => each.addr < addr && writes(each)) ?? program.findLast(writes);
}

function constantOf(writer: Instruction | undefined): Constant {
  if (writer?.opcode === 'Integer') return writer.p1;
  if (writer?.opcode === 'Int64' || writer?.opcode === 'Real') return Number(writer.p4);
  return writer?.opcode === 'Null' ? null : undefined;
}
