// After each test file: what the deployed functions have logged during it.

import { afterAll, expect } from 'vitest';
import { runningStack } from '../../localstack/environment.js';
import { isolateProcess } from '../../localstack/isolation.js';
import { waitFor } from '../../localstack/run.js';
import { linesLoggedSince } from './function-logs.js';
import { invoke } from './functions.js';
import { STACK_FOLDER } from './setup-stack.js';

// The recipients, people and partners that the tests send.
const PERSONAL =
  /Müller|M\\u00fcller|Mustermann|Musterfrau|Große Stra|Kaiserstra|1975-01-15|[\w.]@[\w.]*example\.org/;

function passwordsIn(value, name = '') {
  if (typeof value === 'string') return /password|partners|staff/i.test(name) ? [value] : [];
  return Object.entries(value ?? {}).flatMap(([key, inner]) => passwordsIn(inner, `${name}.${key}`));
}

const start = Date.now();

afterAll(async () => {
  const { env, plan } = await runningStack(STACK_FOLDER);
  isolateProcess(plan);
  // A search that finds no log finds no fault either. So a function is made to log, and its line must be among them.
  // Billing has the fewest items, and so the quickest balance.
  const { FunctionError } = await invoke('billing', 'balance');
  expect(FunctionError).toBeUndefined();
  const lines = await waitFor("line of the functions' logs", async () => {
    const found = await linesLoggedSince(start);
    return found.some((line) => line.includes('"counted"') && line.includes('billing-balance')) && found;
  });
  const secrets = [...passwordsIn(env), 'PRIVATE KEY', 'Basic '];
  expect(secrets.length).toBeGreaterThan(5);
  expect(
    lines.filter((line) => PERSONAL.test(line) || secrets.some((secret) => line.includes(secret))),
  ).toEqual([]);
  // A call that a role does not allow is only put off, which a test might not notice. One test takes rights from the balance.
  const refused = lines.filter((line) => /Access ?Denied|not authorized/.test(line));
  expect(refused.filter((line) => !/delivery-balance/.test(line))).toEqual([]);
});
