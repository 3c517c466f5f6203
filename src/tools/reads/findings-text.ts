import type { JsonObject } from '../../common/json.js';
import type { Finding, Findings } from '../../guard/verdict.js';

export function findingText({ code, message, position }: Finding): string {
  return `${message} [${code}${position ? ` at line ${position.line}, column ${position.column}` : ''}]`;
}

export const bulleted = (findings: readonly Finding[]): string =>
  findings.map((finding) => `- ${findingText(finding)}`).join('\n');

export function findingJson({ code, message, rule, position }: Finding): JsonObject {
  return {
    code,
    message,
    ...(rule !== undefined && { rule }),
    ...(position && { position: { ...position } }),
  };
}

/** The blocks that precede a reply. */
export function noticesText({ warnings, logMessages }: Findings): string {
  const block = (title: string, findings: readonly Finding[]): string =>
    findings.length > 0 ? `${title}:\n${bulleted(findings)}\n\n` : '';
  return block('WARNINGS', warnings) + block('LOG', logMessages);
}

export function noticesJson({ warnings, logMessages }: Findings): JsonObject {
  return {
    ...(warnings.length > 0 && { warnings: warnings.map(findingText) }),
    ...(logMessages.length > 0 && { log_messages: logMessages.map(findingText) }),
  };
}
