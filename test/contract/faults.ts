import { InvalidFileError } from '../../src/common/yaml/index.js';

/** The faults that `work` is refused with. It fails the test if there are none. */
export function faultsOf(work: () => unknown) {
  try {
    work();
  } catch (error) {
    if (error instanceof InvalidFileError) return error.faults;
    throw error;
  }
  throw new Error('It was not refused.');
}
