// Where a caller's values go in a condition, and how each is compared.
import { type AttributeType, BUILT_IN_ATTRIBUTES } from '../../contract/access-section.js';
import type { BoundQuery, Slot } from '../../sql/bind/bound-query.js';
import { castsToText } from '../../sql/bind/column-types.js';
import type { TypeFamily } from '../../sql/catalog.js';
import type { Form } from '../../sql/dialects/questions/policy.js';
import { applied, binary, construct, inList, joined } from '../../sql/syntax/build.js';
import { forEachChild } from '../../sql/syntax/children.js';
import type { Construct, Expr, Subquery } from '../../sql/syntax/tree.js';
import { walkExpression } from '../../sql/syntax/walk.js';
import { wordSet } from '../../sql/word-set.js';
import { comparesLoosely } from '../exact-text.js';
import { type Compiler, Unbound } from './compiler.js';
import type { Placeholder, Placeholders } from './placeholders.js';

export interface Hole {
  readonly attribute: string;
  /** The type that the values must have. `:principal` takes that of the column that it is compared with. */
  readonly type: AttributeType;
  readonly form: Form;
  /** Other values are left out, since an enum refuses to be compared with them. */
  readonly members?: readonly string[] | undefined;
  /** A UUID that is stored as text can be in either case. */
  readonly eitherCase?: boolean | undefined;
}

/** No SQL holds a NUL, so it marks a hole's number in printed text. */
export const HOLE_MARK = '\0';

const NULL_SAFE = /^(IS( NOT)?( DISTINCT FROM)?|<=>)$/;
const PATTERN = /LIKE|GLOB|REGEXP|SIMILAR|MATCH|~/;
const KEEPS_TEXT = wordSet(
  'lower upper trim ltrim rtrim concat concat_ws coalesce substr substring left right replace split_part substring_index',
);
const FAMILIES: Readonly<Record<AttributeType, readonly TypeFamily[]>> = {
  text: ['text', 'enum', 'other'],
  integer: ['integer', 'decimal', 'float', 'other'],
  uuid: ['uuid', 'text', 'other'],
};

/** Rewrites a bound condition, by way of `replacements`, so that it has a hole for each placeholder. */
export class Holes {
  readonly all: Hole[] = [];

  constructor(
    private readonly compiler: Compiler,
    private readonly bound: BoundQuery,
    private readonly placeholders: Placeholders,
    private readonly replacements: Map<Expr, Expr>,
  ) {}

  open(root: Expr): void {
    walkExpression(root, (expr) => {
      const placeholder = this.placeholders.at(expr);
      if (!placeholder) this.#visit(expr);
      else if (!this.replacements.has(expr)) {
        const { schema } = this.compiler;
        const form = placeholder.type === 'text' ? schema.spec.policy.binaryString(schema.catalog) : '{}';
        this.replacements.set(expr, this.#hole(single(placeholder), { form }));
      }
      return true;
    });
  }

  #visit(expr: Expr): void {
    if (expr.kind === 'in') this.#compare(expr, expr.operand, expr.list, expr.negated);
    else if (expr.kind === 'subquery' && expr.operand && this.#isText(expr.operand))
      this.#compareWithRows(expr);
    else if (expr.kind === 'quantified' && this.placeholders.at(expr.array)?.list) {
      const isIn = expr.operator === '=' && expr.quantifier === 'ANY';
      if (isIn || (expr.operator === '<>' && expr.quantifier === 'ALL'))
        this.#compare(expr, expr.operand, [expr.array], !isIn);
    } else if (expr.kind === 'binary') {
      const { operator, left, right } = expr;
      const [side, value] = this.placeholders.at(left) ? [right, left] : [left, right];
      const placeholder = this.placeholders.at(value);
      if (operator === '=' || operator === '<>' || NULL_SAFE.test(operator) || /^[<>]=?$/.test(operator))
        if (placeholder) this.#typeFor(single(placeholder), this.#columnOf(side));
      if (operator === '=' || operator === '<>') this.#compare(expr, side, [value], operator === '<>');
      else if (NULL_SAFE.test(operator) && (this.#isText(left) || this.#isText(right)))
        this.replacements.set(expr, binary(operator, this.#exact(left), this.#exact(right)));
      else if (PATTERN.test(operator)) this.#refuseAsPattern(right);
    } else if (expr.kind === 'construct') {
      if (expr.form === 'operator' && PATTERN.test(expr.words[1] ?? ''))
        this.#refuseAsPattern(expr.operands[1]);
      if (expr.form === 'case' && !expr.words[0]?.includes('WHEN')) this.#compareCases(expr);
      if (expr.form === 'row' && expr.operands.some((each) => this.#isText(each)))
        throw new Unbound(
          'A text attribute in a row cannot be compared exactly.',
          'Compare each column, joined by AND.',
        );
    }
  }

  /** `side IN (values)`. The plain comparison stays beside the exact one, for the index. */
  #compare(comparison: Expr, side: Expr, values: readonly Expr[], negated: boolean): void {
    const column = this.#columnOf(side);
    const { schema, tables } = this.compiler;
    const inView = !column?.source.scan?.table || tables.stored(column.source.scan.table)?.kind !== 'table';
    const plain: Expr[] = [];
    const exact: Expr[] = [];
    let holdsText = this.#isText(side);
    let holdsValue = holdsText;
    for (const value of values) {
      const placeholder = this.placeholders.at(value);
      if (!placeholder) {
        holdsText ||= this.#isText(value);
        plain.push(value);
        exact.push(this.#exact(value));
        continue;
      }
      const type = this.#typeFor(placeholder, column);
      const eitherCase = type === 'uuid' && column !== null && column.type?.family !== 'uuid';
      const hole = { ...placeholder, type };
      holdsValue = true;
      holdsText ||= type === 'text' || (type === 'uuid' && column?.type?.family === 'text');
      const form = schema.spec.policy.stringAs(column?.type?.family ?? type);
      plain.push(this.#hole(hole, { form, eitherCase, members: column?.type?.members }));
      exact.push(this.#hole(hole, { form: schema.spec.policy.exactText, eitherCase }));
      this.replacements.set(value, value);
    }
    if (!holdsValue && !holdsText) return;
    const exactly = (): Expr => inList(this.#exact(side), exact, negated);
    const isLoose = holdsText && comparesLoosely(schema, column?.type ?? null, inView);
    const isEnum = column?.type?.family === 'enum';
    const plainly = inList(side, plain, negated);
    if (negated) this.replacements.set(comparison, isLoose || isEnum ? exactly() : plainly);
    else this.replacements.set(comparison, isLoose || isEnum ? joined('AND', [plainly, exactly()]) : plainly);
  }

  /** `:principal IN (SELECT name …)`. */
  #compareWithRows(subquery: Subquery): void {
    const { operand, query } = subquery;
    const [item, another] = query.body.kind === 'select' ? query.body.items : [];
    if (!operand || !item || another || item.expr.kind === 'star')
      throw new Unbound(
        'An attribute cannot be compared exactly with this subquery.',
        'Use EXISTS, with = inside it.',
      );
    const placeholder = this.placeholders.at(operand);
    const type = placeholder ? this.#typeFor(single(placeholder), this.#columnOf(item.expr)) : 'text';
    if (placeholder) this.replacements.set(operand, this.#hole({ ...placeholder, type }, { form: '{}' }));
    if (type !== 'text') return;
    const body = { ...query.body, items: [{ ...item, expr: this.#exact(item.expr) }] };
    this.replacements.set(subquery, {
      ...subquery,
      operand: this.#exact(operand),
      query: { ...query, body },
    });
  }

  /** `CASE tenant WHEN :tenant …`. */
  #compareCases(cases: Construct): void {
    const isCompared = (index: number): boolean => index === 0 || cases.words[index] === ' WHEN ';
    if (cases.operands.filter((each, index) => isCompared(index) && this.#isText(each)).length === 0) return;
    const operands = cases.operands.map((each, index) => (isCompared(index) ? this.#exact(each) : each));
    this.replacements.set(cases, { ...cases, operands });
  }

  #refuseAsPattern(pattern: Expr | undefined): void {
    if (pattern && this.#isText(pattern))
      throw new Unbound(
        "An attribute would act as a pattern here, so a caller's value of % would match every row.",
        'Compare it with =, as in substr(path, 1, length(:name)) = :name.',
      );
  }

  #hole({ name, type }: Placeholder, options: Omit<Hole, 'attribute' | 'type'>): Expr {
    const number = this.all.push({ attribute: name, type, ...options }) - 1;
    return construct('special', [`${HOLE_MARK}${number}${HOLE_MARK}`], [], 0);
  }

  #exact(expr: Expr): Expr {
    return applied(this.compiler.schema.spec.policy.exactText, expr);
  }

  #columnOf(expr: Expr): Slot | null {
    const slots = this.placeholders.at(expr) ? undefined : this.bound.references.get(expr);
    return slots?.length === 1 ? (slots[0] ?? null) : null;
  }

  #typeFor({ name, type }: Placeholder, column: Slot | null): AttributeType {
    const family = column?.type?.family ?? 'other';
    if (FAMILIES[type].includes(family)) return type;
    if (BUILT_IN_ATTRIBUTES.includes(name) && (family === 'integer' || family === 'uuid')) return family;
    throw new Unbound(
      `:${name} is of type ${type}, but ${column?.name} is ${column?.type?.name}.`,
      "Declare the attribute with the column's type, or compare it with another column.",
    );
  }

  /**
   * Whether it is a caller's text, or text made from that. Such a placeholder gets a plain hole, since the
   * comparison that asks makes the whole of it exact.
   */
  #isText(expr: Expr): boolean {
    const placeholder = this.placeholders.at(expr);
    if (placeholder?.type === 'text' && !this.replacements.has(expr))
      this.replacements.set(expr, this.#hole(single(placeholder), { form: '{}' }));
    if (placeholder) return placeholder.type === 'text';
    const keepsText =
      (expr.kind === 'binary' && expr.operator === '||') ||
      (expr.kind === 'cast' && castsToText(expr, this.bound.dialect)) ||
      (expr.kind === 'call' && KEEPS_TEXT.has(expr.name.key.toLowerCase()));
    let isText = false;
    if (keepsText)
      forEachChild(expr, (child) => {
        isText = this.#isText(child) || isText;
      });
    return isText;
  }
}

function single(placeholder: Placeholder): Placeholder {
  if (!placeholder.list) return placeholder;
  throw new Unbound(`:${placeholder.name} is a list.`, `Write it as column IN (:${placeholder.name}).`);
}
