import type { Findings } from '../guard/verdict.js';
import { findingText } from '../tools/reads/findings-text.js';

export function findingLines({ violations, warnings, logMessages }: Findings): string[] {
  return [
    ...violations.map((finding) => `- ${findingText(finding)}`),
    ...warnings.map((finding) => `warning: ${findingText(finding)}`),
    ...logMessages.map((finding) => `log: ${findingText(finding)}`),
  ];
}
