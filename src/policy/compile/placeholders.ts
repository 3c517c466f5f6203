// `:name` in a contract's SQL. It is parsed as a name of a reserved shape, and no value is ever put into text.
import { suggest } from '../../common/yaml/index.js';
import { type Attribute, BUILT_IN_ATTRIBUTES } from '../../contract/access-section.js';
import type { Contract } from '../../contract/contract.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { Unbound } from './compiler.js';

/** After a value, a colon is a cast, a slice, a struct's key or a path. */
const PLACEHOLDER = /(?<![\w$:)\]'"`]):([A-Za-z_]\w*)/g;
const STAND_IN = /countersign_attribute_(\d+)_/gi;

export interface Placeholder extends Attribute {
  readonly name: string;
}

export class Placeholders {
  /** The SQL, with a stand-in for each. */
  readonly sql: string;
  readonly #names: string[] = [];

  constructor(
    written: string,
    private readonly contract: Contract,
  ) {
    this.sql = written.replace(
      PLACEHOLDER,
      (_, name: string) => `countersign_attribute_${this.#names.push(name) - 1}_`,
    );
  }

  /** Puts back those that turned out to stand in a string. */
  restore(text: string): string {
    return text.replace(STAND_IN, (_, index: string) => `:${this.#names[Number(index)]}`);
  }

  at(expr: Expr): Placeholder | null {
    const [part] = expr.kind === 'column' && expr.parts.length === 1 ? expr.parts : [];
    const name = part && !part.quote ? this.restore(part.name) : '';
    return name.startsWith(':') ? this.#declared(name.slice(1)) : null;
  }

  #declared(name: string): Placeholder {
    if (BUILT_IN_ATTRIBUTES.includes(name)) return { name, type: 'text' };
    const declared = this.contract.callers?.attributes ?? {};
    if (Object.hasOwn(declared, name)) return { ...(declared[name] as Attribute), name };
    const known = [...Object.keys(declared), ...BUILT_IN_ATTRIBUTES];
    throw new Unbound(`:${name} is not declared under callers.attributes.`, suggest(name, known));
  }
}
