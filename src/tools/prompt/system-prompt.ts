import { dump } from 'js-yaml';
import { SetupError } from '../../common/setup-error.js';
import { type ExactObject, suggest } from '../../common/yaml/index.js';
import type { Access } from '../../policy/access.js';
import type { SemanticLayer } from '../semantic/semantic-layer.js';
import { constraintSection, limitSection, tableSection, writeSection } from './contract-sections.js';
import { meaningSection, relationshipSection } from './semantic-sections.js';
import { escapeText, section } from './xml.js';

/** Above each limit a section gives counts and names the tool to call. `Infinity` always lists in full. */
export interface PromptOptions {
  /** 200 by default. */
  readonly maxTables?: number | undefined;
  /** 20 by default. */
  readonly maxMetrics?: number | undefined;
  /** 30 by default. */
  readonly maxRelationships?: number | undefined;
  /** Names the contract's `token_budget`. Set it if you report tokens; over MCP they are counted for you. */
  readonly countsTokens?: boolean | undefined;
  /** Extras of the semantic model to include, in order. They are not interpreted, so every caller sees them whole. */
  readonly extraSections?: readonly string[] | undefined;
}

/** What an agent should know before its first call, holding only what this caller may read. The rules come first. */
export function systemPrompt(layer: SemanticLayer, access: Access, options: PromptOptions = {}): string {
  const {
    maxTables = 200,
    maxMetrics = 20,
    maxRelationships = 30,
    extraSections = [],
    countsTokens = false,
  } = options;
  const { contract, model } = layer;
  const view = layer.viewFor(access);
  const lines = [
    ...constraintSection(contract, access),
    ...limitSection(contract, countsTokens),
    ...tableSection(contract, access, maxTables),
    ...meaningSection(view, maxMetrics),
    ...relationshipSection(view, maxRelationships),
    ...extraSections.flatMap((name) => extraSection(name, model.extras)),
    ...writeSection(contract, access),
  ];
  return section('data_contract', lines, { name: contract.name }).join('\n');
}

function extraSection(name: string, extras: ExactObject): string[] {
  if (!Object.hasOwn(extras, name)) {
    const known = Object.keys(extras);
    throw new SetupError(
      `The semantic model has no extra "${name}". ${known.length > 0 ? suggest(name, known) : 'It has none.'}`,
    );
  }
  const yaml = dump(JSON.parse(JSON.stringify(extras[name])), { lineWidth: -1 });
  return section(name.replace(/[^\p{L}\p{N}_-]/gu, '_'), [escapeText(yaml.trimEnd())]);
}
