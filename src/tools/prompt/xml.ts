import { whenSet } from '../../common/collections.js';

type Attributes = Readonly<Record<string, string | number | boolean | null>>;

export const escapeText = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** On one line, so that a user's text cannot start an item of its own. */
export const inline = (text: string): string => escapeText(text.trim().replace(/[\s\p{Cc}]+/gu, ' '));

function opening(name: string, attributes: Attributes): string {
  const written = Object.entries(whenSet(attributes)).map(
    ([key, value]) => ` ${key}="${inline(String(value)).replaceAll('"', '&quot;')}"`,
  );
  return `<${name}${written.join('')}`;
}

/** An element on one line. `content` is already escaped. */
export const element = (name: string, content: string, attributes: Attributes = {}): string =>
  content === '' ? `${opening(name, attributes)} />` : `${opening(name, attributes)}>${content}</${name}>`;

/** The lines of an element that holds `lines`; none if there are none. */
export const section = (name: string, lines: readonly string[], attributes: Attributes = {}): string[] =>
  lines.length === 0 ? [] : [`${opening(name, attributes)}>`, ...lines, `</${name}>`];

export const hint = (text: string): string => element('hint', text);
