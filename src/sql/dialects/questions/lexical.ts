/** How text is cut into tokens. */
export interface Lexical {
  /** What a backslash and one character stand for. Any other character stands for itself. */
  readonly letterEscapes: Readonly<Record<string, string>>;
  /** Sticky. What follows the backslash of an escape that gives a character by its number. */
  readonly numericEscape: RegExp | null;
  /** `$tag$…$tag$`, or only `$$…$$`. */
  readonly dollarQuotes: 'tagged' | 'untagged' | 'none';
  /** Sticky. A number in another base, such as `0x1F`. */
  readonly radixNumber: RegExp | null;
  /** Before it parses, the engine turns spaces outside ASCII into plain ones. */
  readonly replacesUnicodeSpaces: boolean;
  /** Not only at the start of the text. */
  readonly skipsByteOrderMarkAnywhere: boolean;
  /** `1--1` is arithmetic. */
  readonly dashCommentNeedsSpace: boolean;
  readonly hasHashComments: boolean;
  /** `// …` */
  readonly hasSlashComments: boolean;
  /** A carriage return does, and not only a line feed. */
  readonly returnEndsLineComment: boolean;
  /** A block comment that starts with `!` holds SQL. */
  readonly runsBangComments: boolean;
  readonly nestsBlockComments: boolean;
  readonly endOfTextClosesComment: boolean;
  /** The engine's versions differ on `\v`. */
  readonly verticalTabEscapeVaries: boolean;
  /** All but `\u` and `\U` give a byte, not a character. */
  readonly numericEscapesAreBytes: boolean;
  readonly allowsNulEscape: boolean;
  readonly doubleQuotesMakeStrings: boolean;
  readonly hasBacktickNames: boolean;
  /** A quote is written twice to stand for itself. */
  readonly doublesQuotes: boolean;
  /** Two strings with a line break between them are one. */
  readonly continuesStringsAcrossLines: boolean;
  readonly hasTripleQuotes: boolean;
  readonly namesTakeEscapes: boolean;
  readonly allowsEmptyQuotedName: boolean;
  /** A backslash escapes in a string that has no prefix. */
  readonly stringsTakeEscapes: boolean;
  /** `[name]` */
  readonly hasBracketNames: boolean;
  /** `R'…'`, `B'…'` and `RB'…'`, which are then the only prefixes. */
  readonly hasRawAndByteStrings: boolean;
  /** `U&'…'` */
  readonly hasUnicodeStrings: boolean;
  /** `E'…'` */
  readonly hasEscapeStrings: boolean;
  /** `B'01'` */
  readonly hasBitStrings: boolean;
  readonly namesMayStartWithDigit: boolean;
  /** `1_000` */
  readonly groupsDigits: boolean;
  readonly namesMayStartWithDollar: boolean;
  /** `$1` is a column, given by its position. */
  readonly hasDollarPositions: boolean;
  /** `1x` is 1 with the alias x. */
  readonly aliasMayTouchNumber: boolean;
  /** `project-1.dataset` */
  readonly pathMayContinueAfterNumber: boolean;
  /** Any run of operator characters is one operator. */
  readonly hasOpenOperators: boolean;
}
