import type { Printing } from '../questions/printing.js';
import { backslashed } from '../quoting.js';

export const printing: Printing = {
  quoteName: (name) => `\`${name.replace(/[\\`\n\r]/g, backslashed)}\``,
  quoteString: (value) => `'${value.replace(/[\\'\n\r]/g, backslashed).replaceAll('\0', '\\x00')}'`,
  nullTreatment: 'before-order',
  starExclusion: 'EXCEPT',
  bareFirstArm: 'never',
  backslashMakesEscapeString: false,
  groupsLongChains: false,
  groupsJoinWithoutOn: false,
  setOperationsNeedQuantifier: true,
  whereNeedsFrom: false,
};
