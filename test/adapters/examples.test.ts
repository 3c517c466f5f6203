import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { projectRoot } from '../support/needs.js';

const CLAUDE_SDK = '@anthropic-ai/claude-agent-sdk';

it.for(['ai-sdk', 'langchain', 'openai-agents', 'claude-agent-sdk'])(
  'the %s example runs from a refused read to an executed write',
  async (name, { skip }) => {
    // It brings a native program of some 300 MB, which every install from git would have to fetch.
    if (name === 'claude-agent-sdk' && !existsSync(join(projectRoot, 'node_modules', CLAUDE_SDK)))
      skip(`To run it: npm install --no-save ${CLAUDE_SDK}`);
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--import', 'tsx', `examples/${name}.ts`],
      {
        cwd: projectRoot,
        env: { ...process.env, LANGSMITH_TRACING: 'false' },
      },
    );
    expect(stdout).toMatch(/blocked-column.*Paris.*Nothing has changed yet/s);
    expect(stdout).toContain(
      'Tokens left: 9600\nTo review: city from Paris to Oslo (Conversation)\nApproved, and executed.',
    );
  },
);
