import { notable, type Section } from './section.js';

// A pull request's comment holds 65,536 characters.
const MOST_CHARACTERS = 9000;
const LONGEST_CELL = 500;

/** Users' text as a code span, the one place where no renderer makes links, mentions or markup of it. */
function literal(text: string): string {
  const flat = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
  const short = flat.length > LONGEST_CELL ? `${flat.slice(0, LONGEST_CELL)}…` : flat;
  const fence = '`'.repeat(1 + Math.max(0, ...(short.match(/`+/g) ?? []).map(({ length }) => length)));
  const padding = fence.length > 1 ? ' ' : '';
  // Renderers differ on a backslash before an escaped pipe, so the two are kept apart.
  const piped = short.replace(/\\(?=\|)/g, '\\ ').replaceAll('|', '\\|');
  return short && `${fence}${padding}${piped}${padding}${fence}`;
}

const row = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

function table(section: Section): string[] {
  const lines = notable(section);
  if (lines.length === 0) return [];
  const heading = [...section.columns, 'Notes'];
  const rows: string[] = [];
  let size = 0;
  for (const { name, statuses, notes } of lines) {
    if (size > MOST_CHARACTERS) break;
    const written = row([literal(name), ...statuses, literal(notes.join(' '))]);
    rows.push(written);
    size += written.length;
  }
  const more = lines.length > rows.length ? ['', `And ${lines.length - rows.length} more.`] : [];
  return ['', row(heading), row(heading.map(() => '---')), ...rows, ...more];
}

export function markdownOf(sections: readonly Section[]): string {
  const parts = sections.map((section) =>
    [`### ${section.title}: ${section.verdict}`, '', section.headline, ...table(section)].join('\n'),
  );
  return `${parts.join('\n\n')}\n`;
}
