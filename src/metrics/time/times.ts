import type { DatePart, Grain, Span } from '../../semantic/typed/time.js';
import { binary, literal } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { unsupported } from '../refusal.js';
import type { Forms } from '../tree/forms.js';
import { allOf, isNotNull, isNull, when } from '../tree/nodes.js';
import { intervalOf, isFiner } from './grains.js';
import { DAY, EARLIEST, LATEST, type LocalTime, writeTime } from './local-time.js';
import type { Range } from './range.js';
import type { TimeZone } from './time-zone.js';

/** A time in the query, on the clocks of the request's zone. */
export interface Moment {
  readonly value: Expr;
  /** It is already in the form that `truncate` gives for this grain. */
  readonly startOf?: Grain;
  /** What an index would hold, where `value` is worked out from it. It is less than a day away. */
  readonly stored?: Expr;
  /** Its type keeps a zone, which is UTC. */
  readonly zoned?: boolean;
}

/** Makes the SQL of times, for one dialect and one zone. */
export class Times {
  #inZone: string | undefined;

  constructor(
    private readonly forms: Forms,
    readonly zone: TimeZone,
  ) {}

  get finestGrain(): Grain {
    return this.forms.answers.truncate.microsecond ? 'microsecond' : 'millisecond';
  }

  timestamp(time: Expr): Expr {
    return this.forms.apply(this.forms.answers.timestamp, time);
  }

  comparable(time: Expr): Expr {
    return this.forms.apply(this.forms.answers.comparable, time);
  }

  /** For a timestamp that keeps a zone. */
  local(time: Expr): Expr {
    this.#inZone ??= this.forms.answers.inZone(this.zone);
    return this.forms.apply(this.#inZone, time);
  }

  /** For a time of any type. */
  localIfZoned(time: Expr): Expr {
    const { keepsZone } = this.forms.answers;
    const plain = this.timestamp(time);
    return this.zone.isUtc || !keepsZone
      ? plain
      : when(this.forms.apply(keepsZone, time), this.local(time), plain);
  }

  truncate(moment: Moment, grain: Grain): Expr {
    if (moment.startOf === grain) return moment.value;
    const form = grain !== 'nanosecond' && this.forms.answers.truncate[grain];
    if (!form)
      throw unsupported(`Times in this database cannot be read by the ${grain}. Name a coarser grain.`);
    return this.forms.apply(form, this.#plain(moment));
  }

  part(moment: Moment, part: DatePart): Expr {
    return this.forms.apply(this.forms.answers.part[part], this.#plain(moment));
  }

  add(moment: Moment, span: Span): Moment {
    return { value: this.forms.apply(this.forms.answers.add(intervalOf(span)), this.#plain(moment)) };
  }

  literal(time: LocalTime, besideDates = false): Expr {
    const text = literal('string', writeTime(time));
    return besideDates && time % DAY === 0n
      ? this.comparable(this.truncate({ value: text }, 'day'))
      : this.timestamp(text);
  }

  /** Conditions on the time as it is stored, which an index or a partition can answer. */
  within(moment: Moment, { start, before }: Range): Expr[] {
    const { value, stored, startOf } = moment;
    const isDate = startOf !== undefined && !isFiner(startOf, 'day');
    if (start !== null && start > LATEST) return [allOf([isNull(value), isNotNull(value)])];
    const compared = this.comparable(value);
    const conditions: Expr[] = [];
    if (start !== null && start >= EARLIEST)
      conditions.push(binary('>=', compared, this.literal(start, isDate)));
    if (before !== null && before <= LATEST)
      conditions.push(binary('<', compared, this.literal(before, isDate)));
    if (conditions.length === 0) return [isNotNull(value)];
    const loose = {
      start: start === null ? null : start - DAY,
      before: before === null ? null : before + DAY,
    };
    return stored ? [...this.within({ value: stored }, loose), ...conditions] : conditions;
  }

  #plain({ value, zoned }: Moment): Expr {
    return zoned ? this.timestamp(value) : value;
  }
}
