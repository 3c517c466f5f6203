import type { Printing } from '../questions/printing.js';
import { enclose } from '../quoting.js';

export const printing: Printing = {
  quoteName: (name) => enclose(name, '"'),
  quoteString: (value) => enclose(value, "'"),
  nullTreatment: 'after-call',
  starExclusion: 'EXCLUDE',
  bareFirstArm: 'never',
  backslashMakesEscapeString: false,
  groupsLongChains: false,
  groupsJoinWithoutOn: false,
  setOperationsNeedQuantifier: false,
  whereNeedsFrom: false,
};
