import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect } from 'vitest';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

const executablePath =
  process.env.POSTSTELLE_CHROMIUM ??
  // The headless shell is the same engine without the browser around it, which starts and draws faster.
  ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

/** Chromium, for one test file. It can resolve no name, so it reaches loopback alone. */
export async function browser() {
  if (!executablePath)
    throw new Error(
      'Chromium is not found. Install it (sudo apt-get install chromium), or name it in POSTSTELLE_CHROMIUM.',
    );
  const running = await chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  afterAll(() => running.close());
  return async (options = {}) =>
    (await running.newContext({ viewport: { width: 1280, height: 800 }, ...options })).newPage();
}

// Runs in the page. Describing each element that passes, and sending that out, would take longer than the checks do.
async function runAxe(runOnly) {
  const { violations, passes } = await globalThis.axe.run({ runOnly, resultTypes: ['violations'] });
  return {
    broken: violations.map(({ id, nodes }) => `${id} at ${nodes[0].html}`),
    passed: passes.map(({ id }) => id),
  };
}

/** Holds a page to axe's rules, to those on colour also in the dark, and saves a picture of it in .local/screenshots. */
export async function inspect(page, name) {
  if (!(await page.evaluate('!!globalThis.axe'))) await page.evaluate(AXE);
  await page.emulateMedia({ colorScheme: 'dark' });
  const dark = await page.evaluate(runAxe, ['color-contrast', 'link-in-text-block']);
  await page.emulateMedia({ colorScheme: 'light' });
  const light = await page.evaluate(runAxe);
  expect({ dark: dark.broken, light: light.broken }, name).toEqual({ dark: [], light: [] });
  expect(dark.passed).toContain('color-contrast');
  expect(light.passed.length).toBeGreaterThan(10);
  mkdirSync('.local/screenshots', { recursive: true });
  await page.screenshot({ path: `.local/screenshots/${name}.png`, fullPage: true });
}
