import type { AdapterDriver } from '../../testing/conformance/adapter-driver.js';

const LOADERS: readonly (() => Promise<{ readonly driver: AdapterDriver }>)[] = [
  () => import('./ai-sdk-driver.js'),
  () => import('./langchain-driver.js'),
  () => import('./openai-agents-driver.js'),
  () => import('./claude-agent-sdk-driver.js'),
];

/** One for each adapter whose framework is installed. The last needs none, so there is always one. */
export async function installedDrivers(): Promise<AdapterDriver[]> {
  const drivers: AdapterDriver[] = [];
  for (const load of LOADERS) {
    try {
      drivers.push((await load()).driver);
    } catch (error) {
      if (Object(error).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    }
  }
  return drivers;
}
