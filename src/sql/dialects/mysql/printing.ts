import type { Printing } from '../questions/printing.js';
import { backslashed, enclose } from '../quoting.js';

export const printing: Printing = {
  quoteName: (name) => enclose(name, '`'),
  quoteString: (value) => enclose(value.replace(/[\\\0]/g, backslashed), "'"),
  nullTreatment: 'after-call',
  starExclusion: 'EXCLUDE',
  bareFirstArm: 'unless-intersect',
  backslashMakesEscapeString: false,
  groupsLongChains: false,
  groupsJoinWithoutOn: true,
  setOperationsNeedQuantifier: false,
  whereNeedsFrom: true,
};
