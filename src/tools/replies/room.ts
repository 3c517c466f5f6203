import type { ToolResult } from '../tool.js';
import { estimateTokens } from './estimate-tokens.js';

export const DEFAULT_REPLY_TOKENS = 10_000;

/** For what a client puts around a reply. */
const ENVELOPE_TOKENS = 50;

/** What one reply to a model may take. */
export class Room {
  /** With `overMcp` the reply is sent twice, as text and as data, and both count. */
  constructor(
    readonly tokens: number,
    private readonly overMcp: boolean,
  ) {}

  fits({ text, data }: ToolResult): boolean {
    const sent = this.overMcp ? JSON.stringify([text, data]) : text;
    const free = this.tokens - ENVELOPE_TOKENS;
    return Buffer.byteLength(sent) <= free || estimateTokens(sent, free) <= free;
  }

  /** The largest count up to `most` whose reply fits, or 0. It tries small ones first, which are cheap to build. */
  largest(most: number, replyOf: (count: number) => ToolResult): number {
    let fitting = 0;
    let tooMany = most + 1;
    while (tooMany - fitting > 1) {
      const count = Math.min(fitting * 4 + 64, Math.floor((fitting + tooMany) / 2));
      if (this.fits(replyOf(count))) fitting = count;
      else tooMany = count;
    }
    return fitting;
  }
}

/** `end`, or one less where it would part the two halves of a character. */
export const wholeCharacters = (text: string, end: number): number =>
  /[\ud800-\udbff]/.test(text.charAt(end - 1)) && end < text.length ? end - 1 : end;
