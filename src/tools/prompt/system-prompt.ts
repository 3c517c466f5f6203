import type { Access } from '../../policy/access.js';
import type { SemanticLayer } from '../semantic/semantic-layer.js';
import { constraintSection, limitSection, tableSection, writeSection } from './contract-sections.js';
import type { PromptRenderer, PromptView } from './prompt-view.js';
import { extraSections, meaningSection, relationshipSection } from './semantic-sections.js';
import { viewForCaller } from './view-for-caller.js';
import { section } from './xml.js';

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
  /** Draws the prompt in place of the usual XML. The limits above do not cut its view. */
  readonly render?: PromptRenderer | undefined;
}

/** What an agent should know before its first call, holding only what this caller may read. */
export function systemPrompt(
  layer: SemanticLayer,
  access: Access,
  options: PromptOptions = {},
  estimatesCost = false,
): string {
  const standard = (view: PromptView): string => standardPrompt(view, options);
  const render: PromptRenderer = options.render ?? standard;
  const counted = { tokens: options.countsTokens ?? false, cost: estimatesCost };
  const view = viewForCaller(layer, access, options.extraSections ?? [], counted);
  const prompt: unknown = typeof render === 'function' ? render(view, standard) : null;
  if (typeof prompt !== 'string')
    throw new TypeError('prompt.render must be a function that returns text, and not a promise of it.');
  return prompt;
}

/** The rules come first. */
function standardPrompt(view: PromptView, options: PromptOptions): string {
  const { maxTables = 200, maxMetrics = 20, maxRelationships = 30 } = options;
  const lines = [
    ...constraintSection(view),
    ...limitSection(view),
    ...tableSection(view, maxTables),
    ...meaningSection(view, maxMetrics),
    ...relationshipSection(view, maxRelationships),
    ...extraSections(view),
    ...writeSection(view),
  ];
  return section('data_contract', lines, { name: view.name }).join('\n');
}
