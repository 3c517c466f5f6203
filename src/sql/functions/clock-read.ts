import type { Dialect } from '../dialect.js';
import { dialectSpec } from '../dialects/index.js';
import type { Call, Expr } from '../syntax/tree.js';
import { wordSet } from '../word-set.js';

/** These read the clock when given nothing, or only a precision. */
const CLOCKS =
  wordSet(`clock_timestamp curdate current_date current_datetime current_localtime current_localtimestamp current_time
  current_timestamp curtime get_current_time get_current_timestamp getdate getutcdate localtime localtimestamp now statement_timestamp
  sysdate sysdatetime systimestamp timeofday today transaction_timestamp unix_timestamp utc_date utc_time utc_timestamp`);

/** These read it when given `'now'`, or no time at all. */
const SQLITE_DATE_FUNCTIONS = wordSet('date time datetime julianday unixepoch strftime timediff');

const RELATIVE_DAY = /^\s*(now|today|tomorrow|yesterday)\b/i;

const isRelative = (expr: Expr): boolean =>
  expr.kind === 'literal'
    ? RELATIVE_DAY.test(expr.value)
    : expr.kind === 'column' && expr.parts[0]?.quote === '"' && expr.parts[0].key === 'now';

/** How to name this node, such as `CURRENT_DATE` or `NOW()`, if it reads the clock itself. */
export function clockRead(expr: Expr, dialect: Dialect): string | null {
  if (expr.kind === 'cast') {
    const { operand, type } = expr;
    const isClock =
      dialectSpec(dialect).functions.castsReadClock &&
      /^(date|time)/.test(type.name) &&
      operand.kind === 'literal' &&
      isRelative(operand);
    return isClock ? `'${operand.value}'::${type.name}` : null;
  }
  if (expr.kind !== 'call' || !readsClock(expr, expr.name.key.toLowerCase(), dialect)) return null;
  return expr.name.name.toUpperCase() + (expr.form === 'bare' ? '' : '()');
}

function readsClock({ args }: Call, name: string, dialect: Dialect): boolean {
  if (CLOCKS.has(name)) {
    return (
      dialectSpec(dialect).functions.clocksTakeTimeZone ||
      (args.length <= 1 && args.every((arg) => arg.kind === 'literal' && arg.type === 'number'))
    );
  }
  if (dialectSpec(dialect).functions.dateFunctionsReadClock)
    return (
      SQLITE_DATE_FUNCTIONS.has(name) &&
      (args.length === (name === 'strftime' ? 1 : 0) || args.some(isRelative))
    );
  return (name === 'age' || name === 'ago') && args.length === 1;
}
