import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { MAX_ALIASED_CHARACTERS, MAX_ALIASED_VALUES, MAX_DEPTH } from './limits.js';
import { isNull, NOTHING, quoted, type YamlEntry, type YamlMap, type YamlNode } from './node.js';
import { typeOfBare } from './scalars.js';

type Complain = (offset: number, message: string, remedy: string) => void;

/** A node with the size that it would have if every alias in it were written out. */
interface Anchored {
  readonly node: YamlNode;
  readonly values: number;
  readonly characters: number;
  readonly height: number;
}

const STANDARD_TAG = /^!!(?:str|int|float|bool|null|timestamp|seq|map)$/;

/** Builds the tree from the parser's events. An alias shares its anchor's node. */
export class Composer {
  readonly #anchors = new Map<string, Anchored>();
  readonly #json: boolean;
  #next = 0;
  #values = 0;
  #characters = 0;
  #deepest = 0;
  #overLimit = false;

  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
    private readonly complain: Complain,
  ) {
    this.#json = /^\s*[{[]/.test(text);
  }

  /** The one document that holds anything. */
  compose(): YamlNode {
    const documents: YamlNode[] = [];
    while (this.#next++ < this.events.length) while (this.#hasMore()) documents.push(this.#node(0));
    const [first = NOTHING, second] = documents.filter((document) => !isNull(document));
    if (second)
      this.complain(second.offset, 'A second document starts here.', 'Keep one document in a file.');
    return first;
  }

  #hasMore(): boolean {
    if (this.events[this.#next]?.type !== EVENT_ID.POP) return this.#next < this.events.length;
    this.#next++;
    return false;
  }

  #node(depth: number): YamlNode {
    const event = this.events[this.#next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return NOTHING;
    const anchor = event.anchorStart < 0 ? '' : this.text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return this.#alias(anchor, event.anchorStart, depth);
    const tag = event.tagStart < 0 ? '' : this.text.slice(event.tagStart, event.tagEnd);
    if (tag && !STANDARD_TAG.test(tag))
      this.complain(
        event.tagStart,
        `The tag ${quoted(tag)} is not supported.`,
        'Remove it, or quote the value.',
      );

    const [values, characters, deepest] = [this.#values++, this.#characters, this.#deepest];
    this.#deepest = depth;
    let node: YamlNode;
    if (event.type === EVENT_ID.SCALAR) node = this.#scalar(event, tag);
    else if (event.type === EVENT_ID.MAPPING) node = this.#map(event.start, depth + 1);
    else node = this.#list(event.start, depth + 1);
    if (anchor)
      this.#anchors.set(anchor, {
        node,
        values: this.#values - values,
        characters: this.#characters - characters,
        height: this.#deepest - depth,
      });
    this.#deepest = Math.max(this.#deepest, deepest);
    return node;
  }

  #scalar(event: ScalarEvent, tag: string): YamlNode {
    const text = getScalarValue(this.text, event);
    this.#characters += text.length;
    const bare = tag ? tag !== '!!str' : event.style === SCALAR_STYLE.PLAIN;
    return {
      kind: 'scalar',
      text,
      type: bare ? typeOfBare(text, this.#json) : 'text',
      offset: event.valueStart,
    };
  }

  #list(offset: number, depth: number): YamlNode {
    const items: YamlNode[] = [];
    while (this.#hasMore()) items.push(this.#node(depth));
    return { kind: 'list', items, offset };
  }

  #map(offset: number, depth: number): YamlMap {
    const entries = new Map<string, YamlEntry>();
    const merged: YamlNode[] = [];
    while (this.#hasMore()) {
      const key = this.#node(depth);
      const value = this.#node(depth);
      if (key.kind !== 'scalar')
        this.complain(key.offset, `A ${key.kind} cannot be a key.`, 'Quote a value that starts with { or [.');
      else if (key.text === '<<' && this.text[key.offset + 2] !== '"') merged.push(value);
      else if (entries.has(key.text))
        this.complain(
          key.offset,
          `The key ${quoted(key.text)} is given twice.`,
          'Remove one, or join the two.',
        );
      else entries.set(key.text, { value, offset: key.offset });
    }
    for (const source of merged.flatMap((node) => (node.kind === 'list' ? node.items : node))) {
      if (source.kind === 'map') {
        for (const [key, entry] of source.entries) if (!entries.has(key)) entries.set(key, entry);
      } else if (source !== NOTHING) this.complain(offset, 'Only maps can be merged.', 'Write <<: *name.');
    }
    return { kind: 'map', entries, offset };
  }

  #alias(name: string, offset: number, depth: number): YamlNode {
    const anchored = this.#anchors.get(name);
    if (!anchored) {
      const remedy = `Define &${name} above it, or quote a value that starts with *.`;
      this.complain(offset, `The alias *${name} has no anchor.`, remedy);
    }
    if (!anchored || this.#overLimit) return NOTHING;
    this.#values += anchored.values;
    this.#characters += anchored.characters;
    this.#deepest = Math.max(this.#deepest, depth + anchored.height);
    this.#overLimit =
      this.#values > this.events.length + MAX_ALIASED_VALUES ||
      this.#characters > this.text.length + MAX_ALIASED_CHARACTERS ||
      this.#deepest > MAX_DEPTH;
    if (!this.#overLimit) return anchored.node;
    const limits = `${MAX_ALIASED_VALUES} values, ${MAX_ALIASED_CHARACTERS} characters or ${MAX_DEPTH} levels`;
    this.complain(offset, `Aliases expand this file past ${limits}.`, 'Use fewer aliases inside aliases.');
    return NOTHING;
  }
}
