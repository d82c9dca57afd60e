// These builds cannot be run here. Their settings can at least be put to the builder's own schema.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { validateConfiguration } from 'app-builder-lib/out/util/config/config';
import { DebugLogger } from 'builder-util';
import { expect, test } from 'vitest';
import { builderConfig } from '../../scripts/package/builder-config.mjs';
import { checkout } from './installation';

test.each([false, true])('the settings for Windows and macOS are valid, with gpu %s', async (gpu) => {
  const config = builderConfig({ gpu, notices: 'notices.txt' });
  await validateConfiguration(config, new DebugLogger(false));
  const files = [config.icon, config.win.extraFiles[0].from, config.mac.extraFiles[0].from];
  expect(files.filter((file) => !existsSync(join(checkout, file)))).toEqual([]);
  expect(JSON.stringify(config.extraResources).includes('tfjs-node-gpu')).toBe(gpu);
});
