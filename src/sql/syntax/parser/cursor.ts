import type { DialectSpec, Grammar } from '../../dialects/dialect-spec.js';
import type { Keywords } from '../../dialects/keywords.js';
import type { Precedence } from '../../dialects/precedence.js';
import { wordSet } from '../../word-set.js';
import type { Token } from '../lexer/token.js';
import { tokenize } from '../lexer/tokenize.js';
import { SQL_LIMITS } from '../limits.js';
import { SqlSyntaxError } from '../syntax-error.js';
import type { Identifier } from '../tree.js';

const SHOWN_CHARACTERS = 40;
const NESTED_STATEMENTS = wordSet('INSERT UPDATE DELETE MERGE DESCRIBE SHOW SUMMARIZE');
const LIST_ENDS = wordSet(') ] } ;');
const CLAUSES = wordSet(
  'FROM SELECT WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT OFFSET UNION INTERSECT EXCEPT USING',
);

/** The parser's place in the tokens. It only moves forward, so parsing takes linear time. */
export class Cursor {
  readonly tokens: readonly Token[];
  readonly grammar: Grammar;
  readonly keywords: Keywords;
  readonly precedence: Precedence;
  index = 0;
  token: Token;
  /** How many subqueries enclose the current token. */
  subqueries = 0;
  private depth = 0;
  /** An upper bound on the height of what has been parsed since the last `descend`. */
  private height = 0;

  constructor(
    readonly sql: string,
    readonly spec: DialectSpec,
  ) {
    this.tokens = tokenize(sql, spec.lexical);
    this.grammar = spec.grammar;
    this.keywords = spec.vocabulary.keywords;
    this.precedence = spec.vocabulary.precedence;
    this.token = this.peek(0);
  }

  peek(ahead = 1): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)] as Token;
  }

  /** The token after the bracket that closes the one `ahead`. */
  afterBrackets(ahead = 0): Token {
    return this.peek(Math.max(this.peek(ahead).close + 1 - this.index, ahead));
  }

  next(): Token {
    const taken = this.token;
    if (taken.type !== 'end') this.token = this.tokens[++this.index] as Token;
    return taken;
  }

  at(word: string): boolean {
    return this.token.word === word;
  }

  atPair(first: string, second: string): boolean {
    return this.token.word === first && this.peek().word === second;
  }

  accept(word: string): boolean {
    if (this.token.word !== word) return false;
    this.next();
    return true;
  }

  acceptPair(first: string, second: string): boolean {
    if (!this.atPair(first, second)) return false;
    this.next();
    this.next();
    return true;
  }

  /** Takes one of `words` and returns it, or returns `''`. */
  acceptAny(...words: string[]): string {
    return words.includes(this.token.word) ? this.next().word : '';
  }

  expect(word: string): void {
    if (!this.accept(word)) this.fail(word);
  }

  expectAny(...words: string[]): string {
    return this.acceptAny(...words) || this.fail(words.join(' or '));
  }

  expectType(type: Token['type']): string {
    return this.token.type === type ? this.next().text : this.fail(`a ${type}`);
  }

  /** An ASCII word, in upper case, which is safe to print unquoted where the grammar takes only a keyword. */
  expectWord(what: string): string {
    return this.token.type === 'word' && this.token.word !== '' ? this.next().word : this.fail(what);
  }

  atName(ahead = 0): boolean {
    const { type, word } = this.peek(ahead);
    return type === 'quoted' || (type === 'word' && !this.keywords.reserved.has(word));
  }

  name(): Identifier {
    return this.atName() ? this.label() : this.fail('a name');
  }

  /** A name in a place where reserved words are names too. */
  label(): Identifier {
    const { type } = this.token;
    return type === 'word' || type === 'quoted' ? this.identifier(this.next()) : this.fail('a name');
  }

  /** DuckDB reads the escapes of `E'…'` only where the string is a whole expression. */
  refuseRawEscapes({ type, start, end } = this.token): void {
    if (
      type === 'string' &&
      this.grammar.literals.readsEscapesOnlyInExpressions &&
      /^e'.*\\/is.test(this.sql.slice(start, end))
    )
      this.unsupported("An escape in E'…' in this place", "Write the character itself, in '…'.", start);
  }

  identifier(token: Token): Identifier {
    const { type, text, start } = token;
    if (type === 'string') this.refuseRawEscapes(token);
    if (text === '' && this.spec.names.refusesEmpty)
      this.unsupported('An empty name', 'Give it a letter.', start);
    const { names } = this.spec;
    const name = names.fold(text, type !== 'word');
    return {
      name,
      key: names.key(name),
      quote: type === 'word' ? '' : this.sql.charAt(start),
      start,
    };
  }

  quote(identifier: Identifier): string {
    return this.spec.printing.quoteName(identifier.name);
  }

  quoteString(value: string): string {
    return this.spec.printing.quoteString(value);
  }

  /** One or more, between commas. Some dialects allow a comma after the last. */
  list<Item>(item: (cursor: Cursor) => Item): Item[] {
    const items = [item(this)];
    while (this.accept(',') && !this.endsList()) items.push(item(this));
    return items;
  }

  parenthesized<Item>(item: (cursor: Cursor) => Item): Item[] {
    this.expect('(');
    const items = this.list(item);
    this.expect(')');
    return items;
  }

  private endsList(): boolean {
    if (!this.grammar.queries.allowsTrailingCommas) return false;
    const { type, word } = this.token;
    return type === 'end' || LIST_ENDS.has(word) || (CLAUSES.has(word) && this.keywords.reserved.has(word));
  }

  /** Starts a subtree. Pass the result to `ascend` at its end. */
  descend(): number {
    if (++this.depth > SQL_LIMITS.height) this.tooDeep();
    const outer = this.height;
    this.height = 0;
    return outer;
  }

  /** Counts a node that is put on top of the subtree so far. */
  grow(): void {
    if (++this.height > SQL_LIMITS.height) this.tooDeep();
  }

  ascend(outer: number): void {
    this.depth--;
    this.grow();
    if (outer > this.height) this.height = outer;
  }

  checkChain(length: number, operator: string): void {
    if (length <= SQL_LIMITS.chain) return;
    throw new SqlSyntaxError(
      'query-too-large',
      `More than ${SQL_LIMITS.chain} terms are joined by ${operator}. Use IN (…) or VALUES for a long list.`,
      this.token.start,
    );
  }

  private tooDeep(): never {
    throw new SqlSyntaxError(
      'query-too-deep',
      `Operators, joins and subqueries stack more than ${SQL_LIMITS.height} deep. Split the query into CTEs.`,
      this.token.start,
    );
  }

  fail(expected: string): never {
    const { type, start, end } = this.token;
    // A write in parentheses fails at its first word, or at its second if the first can be a name.
    for (const index of [this.index, this.index - 1]) {
      const first = this.tokens[index]?.word ?? '';
      if (this.tokens[index - 1]?.word === '(' && NESTED_STATEMENTS.has(first)) this.notAQuery(first);
    }
    const found =
      type === 'end'
        ? 'the end of the text'
        : `"${this.sql.slice(start, Math.min(end, start + SHOWN_CHARACTERS))}"`;
    const hint =
      expected === 'a name' && type === 'word' ? ' It is a keyword: quote it to use it as a name.' : '';
    throw new SqlSyntaxError('parse-error', `Expected ${expected} but found ${found}.${hint}`, start);
  }

  unsupported(what: string, remedy: string, offset = this.token.start): never {
    throw new SqlSyntaxError('unsupported-syntax', `${what} is not supported. ${remedy}`, offset);
  }

  notAQuery(statement: string): never {
    throw new SqlSyntaxError(
      'not-a-query',
      `${statement} is not allowed: only a query that reads (SELECT) can run.`,
      this.token.start,
      statement,
    );
  }
}
