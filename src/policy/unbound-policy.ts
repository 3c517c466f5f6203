import { InvalidFileError } from '../common/yaml/fault.js';

/** The contract is sound as a file, and its rules or its policy do not fit this database. */
export class UnboundPolicyError extends InvalidFileError {}
