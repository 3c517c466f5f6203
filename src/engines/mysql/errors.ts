import { messageOf } from '../../common/setup-error.js';
import { EngineError, type EngineFault } from '../engine-error.js';

/** Error numbers of both MySQL and MariaDB. */
const NUMBERS: readonly (readonly [EngineFault, readonly number[]])[] = [
  ['timeout', [1969, 3024]],
  ['cancelled', [1317]],
  ['connection', [1047, 1053, 1152, 1158, 1159, 1160, 1161, 1927, 3032, 4031]],
  ['conflict', [1020, 1180, 1205, 1213, 1412, 1615, 3100, 3101, 3572]],
  [
    'resources',
    [
      1, 2, 3, 4, 5, 6, 1015, 1016, 1021, 1026, 1030, 1037, 1040, 1041, 1114, 1135, 1203, 1206, 1226, 1461,
      1598, 1637,
    ],
  ],
  ['read-only', [1036, 1290, 1792, 1836, 1874]],
  ['permission', [1044, 1045, 1142, 1143, 1227, 1345, 1370]],
  ['unique', [1062, 1586]],
  ['foreign-key', [1216, 1217, 1451, 1452]],
  ['not-null', [1048, 1364]],
  ['check', [3819, 4025]],
];

export function mysqlError(error: unknown, stage: 'prepare' | 'run'): EngineError {
  const { errno = 0, sqlState } = error as { errno?: number; sqlState?: string };
  const listed = NUMBERS.find(([, numbers]) => numbers.includes(errno))?.[0];
  // An error with no SQLSTATE is the driver's or the socket's.
  const fault = listed ?? (!sqlState ? 'connection' : stage === 'prepare' ? 'invalid' : 'runtime');
  return new EngineError(fault, messageOf(error), { cause: error });
}
