import { ENGINES } from './support/asking.js';
import { describeCases } from './support/cases.js';

for (const [engine, needs] of ENGINES) describeCases(engine, needs);
