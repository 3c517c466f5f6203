import { styleText } from 'node:util';

export function step(heading: string): void {
  console.log(`\n${process.stdout.isTTY ? styleText('bold', heading) : heading}\n`);
}

export const indented = (text: string): string => text.replace(/^(?=.)/gm, '  ');
