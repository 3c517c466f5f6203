import type { Printing } from '../questions/printing.js';
import { enclose } from '../quoting.js';

export const printing: Printing = {
  quoteName: (name) => enclose(name, '"'),
  quoteString: (value) =>
    // An E string means the same whatever `standard_conforming_strings` is.
    value.includes('\\') ? `E${enclose(value.replaceAll('\\', '\\\\'), "'")}` : enclose(value, "'"),
  nullTreatment: 'after-call',
  starExclusion: 'EXCLUDE',
  bareFirstArm: 'never',
  backslashMakesEscapeString: true,
  groupsLongChains: false,
  groupsJoinWithoutOn: false,
  setOperationsNeedQuantifier: false,
  whereNeedsFrom: false,
};
