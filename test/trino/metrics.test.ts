import { describeCases } from '../metrics/support/cases.js';
import { trinoServer } from '../support/servers.js';

describeCases('trino', [trinoServer]);
