import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EXCHANGES, parseConfig } from '../../../../functions/exchanges.js';
import { warningsOn } from '../../../../functions/shared/config/consistency.js';

const EXAMPLE = readFileSync('poststelle.yaml', 'utf8');

test('only a production stage that never erases is warned of', () => {
  const [config] = parseConfig(EXAMPLE, 'f');
  const never = { ...config, letters: { ...config.letters, eraseAfterDays: undefined } };
  const warnings = [{ ...config, production: true }, never, { ...never, production: true }].map((one) =>
    [...warningsOn(one, EXCHANGES)].filter((warning) => warning.includes('erase')),
  );
  expect(warnings).toEqual([[], [], [expect.stringContaining('letters.eraseAfterDays is not set')]]);
});

test('an erasure that would come before the files go is refused', () => {
  expect(() => parseConfig(EXAMPLE.replace('eraseAfterDays: 3650', 'eraseAfterDays: 89'), 'f')).toThrow(
    'letters.eraseAfterDays: must be at least retentionDays (90)',
  );
});
