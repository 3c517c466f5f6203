export interface Piece {
  readonly text: string;
  /** What to draw in place of a character that would not be seen. */
  readonly standIn: string | null;
  /** Where it starts in the whole text. */
  readonly offset: number;
}

/** In `prose` a line break, a tab or a space is layout. In a `value` each is data. */
export type TextKind = 'prose' | 'value';

const UNSEEN = String.raw`(?![ \t\n]|\r\n)[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`;
/** Cyrillic, then Greek, letters that are drawn as Latin ones are. */
const TWINS = 'аеорсухіјѕһԁԛԝАВЕКМНОРСТУХІЈЅ' + 'ονΑΒΕΖΗΙΚΜΝΟΡΤΥΧ';
const IN_LATIN_WORD = String.raw`[${TWINS}](?:(?<=\p{sc=Latin}\p{L}{1,20})|(?=\p{L}{0,20}\p{sc=Latin}))`;
const PATTERNS: Record<TextKind, RegExp> = {
  prose: new RegExp(`(${UNSEEN})`, 'u'),
  value: new RegExp(String.raw`(${UNSEEN}|${IN_LATIN_WORD}|[\t\n\r]|^ | $|(?<= ) | (?=[ \r\n]))`, 'u'),
};
const SYMBOLS = new Map([
  [' ', '·'],
  ['\t', 'tab'],
  ['\n', '↵'],
  ['\r', 'CR'],
]);

const codePointOf = (character: string): string =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;

/** Splits text around each character that is invisible, passes for another, or changes the direction of its neighbours. */
export function reveal(whole: string, kind: TextKind): Piece[] {
  let end = 0;
  return whole.split(PATTERNS[kind]).flatMap((text, index) => {
    const offset = end;
    end += text.length;
    const standIn = index % 2 === 0 ? null : (SYMBOLS.get(text) ?? codePointOf(text));
    return text === '' ? [] : [{ text, standIn, offset }];
  });
}

/** For places that take no markup, such as an option or a label in a drawing. */
export function revealPlainly(text: string): string {
  return reveal(text, 'value')
    .map((piece) => (piece.standIn === null ? piece.text : `[${piece.standIn}]`))
    .join('');
}
