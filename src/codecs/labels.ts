// The types whose values are only ever the same or not.
import { writesSpec } from '../sql/dialects/index.js';
import { type Codec, UnfitValue } from './codec.js';

const UUID = /^([\da-f]{8})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{12})$/;

export const boolean: Codec = {
  normal(value) {
    const text = typeof value === 'object' ? '' : String(value).trim().toLowerCase();
    if (text === 'true' || text === '1') return true;
    if (text === 'false' || text === '0') return false;
    throw new UnfitValue('must be true or false');
  },
  parameter: (value, { dialect }) =>
    String(writesSpec(dialect).storesBooleansAsNumbers ? Number(value) : value),
};

export const member: Codec = {
  normal(value, { type }) {
    const label = type.members?.find((each) => each === value);
    if (label === undefined) throw new UnfitValue(`must be one of ${JSON.stringify(type.members)}`);
    return label;
  },
};

export const uuid: Codec = {
  normal(value) {
    const groups = typeof value === 'string' ? UUID.exec(value.trim().toLowerCase()) : null;
    if (!groups) throw new UnfitValue('must be a UUID');
    return groups.slice(1).join('-');
  },
};
