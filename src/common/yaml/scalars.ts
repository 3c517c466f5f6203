// What a bare scalar means. The patterns are YAML 1.1 as PyYAML reads it, where `y` and `n` are text.
import { ExactNumber } from './exact-number.js';
import type { YamlScalar } from './node.js';

const NULL = /^(?:|~|null|Null|NULL)$/;
const BOOLEAN = /^(?:yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF)$/;
const DECIMAL = /^(?:[-+]?(?:0|[1-9][\d_]*|\d[\d_]*\.[\d_]*(?:[eE][-+]\d+)?)|\.\d[\d_]*(?:[eE][-+]\d+)?)$/;
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?$/;
const OTHER_BASE = /^[-+]?(?:0b[01_]+|0[0-7_]+|0x[\da-fA-F_]+|[1-9][\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?)$/;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const TIMESTAMP =
  /^\d{4}-\d\d-\d\d(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?$/;
const LONGEST_NUMBER = 1000;

/** JSON has numbers that YAML 1.1 lacks, such as `1e-05`. */
export function typeOfBare(text: string, json: boolean): YamlScalar['type'] {
  if (text.length > LONGEST_NUMBER) return 'text';
  if (NULL.test(text)) return 'null';
  if (BOOLEAN.test(text)) return 'boolean';
  if (!/^[-+.\d]/.test(text)) return 'text';
  if (TIMESTAMP.test(text)) return 'timestamp';
  const isNumber =
    DECIMAL.test(text) || OTHER_BASE.test(text) || NOT_FINITE.test(text) || (json && JSON_NUMBER.test(text));
  return isNumber ? 'number' : 'text';
}

/** Null unless `text` is one of YAML's words for true and false, in any case. */
export function booleanOf(text: string): boolean | null {
  if (/^(?:true|yes|on)$/i.test(text)) return true;
  return /^(?:false|no|off)$/i.test(text) ? false : null;
}

/** YAML reads `010` as 8 and `1:30` as 90, which few who write them intend. */
export const isInOtherBase = (text: string): boolean => OTHER_BASE.test(text);

/** The number as YAML 1.1 reads it, or null if it is none or is not finite. */
export function numberOf(text: string): ExactNumber | null {
  if (text.length > LONGEST_NUMBER) return null;
  const plain = text.replaceAll('_', '');
  if (!isInOtherBase(text)) return ExactNumber.parse(plain);
  const [, sign = '', digits = '', fraction = ''] = /^([-+]?)([^.]*)(.*)$/.exec(plain) ?? [];
  if (/^0[bx]$/.test(digits)) return null;
  const size = digits.includes(':')
    ? digits.split(':').reduce((sum, part) => sum * 60n + BigInt(part), 0n)
    : BigInt(digits.replace(/^0(?=\d)/, '0o'));
  return ExactNumber.parse(`${sign}${size}${fraction}`);
}
