// npm run package:check. It needs the packages in dist/ and takes minutes, so `npm test` leaves it out.
import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['test/packages/*.check.ts'],
    reporters: ['verbose'],
    maxWorkers: 2,
    hookTimeout: 1_800_000,
  },
});
