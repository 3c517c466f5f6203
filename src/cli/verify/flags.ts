import { type Command, InvalidArgumentError, type Option } from 'commander';
import { flag, jsonFlag } from '../options.js';

export interface ReportFlags {
  readonly json?: boolean;
  readonly markdown?: string;
  readonly junit?: string;
}

export const examplesFlag = (): Option =>
  flag('--examples <file>', 'the corpus of questions, queries and certified answers');

export const withReportFlags = (command: Command): Command =>
  command
    .addOption(jsonFlag())
    .addOption(flag('--markdown <file>', 'also write a report for a pull request'))
    .addOption(flag('--junit <file>', 'also write JUnit XML'));

export function decimal(max = Infinity): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (Number.isFinite(value) && value >= 0 && value <= max) return value;
    throw new InvalidArgumentError(`Give a number from 0${max < Infinity ? ` to ${max}` : ''}.`);
  };
}
