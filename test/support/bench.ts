import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';

const REPORT_PEAK =
  'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';

// A process inherits the peak memory of the one that it was forked from, and that one holds the whole input.
const inAChild = (output) => `"$0" "$@" ${output ? `> ${output}` : ''}; exit $?`;

export const MACHINE = `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`;

async function measured(program, args, cwd) {
  const start = performance.now();
  const child = spawn(program, args, { cwd });
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { stdout, stderr, status, seconds: (performance.now() - start) / 1000 };
}

/** Node, with its peak resident size. `output` is a file for what it prints, and `launcher` a command that starts it. */
export async function measuredNode(args, cwd, output?, launcher = []) {
  const run = await measured(
    'sh',
    ['-c', inAChild(output), ...launcher, process.execPath, '--import', REPORT_PEAK, ...args],
    cwd,
  );
  const [, stderr, peak] = /^(.*?)(\d+)\n$/s.exec(run.stderr) ?? [];
  return { ...run, stderr: stderr ?? run.stderr, megabytes: Math.round((Number(peak) * 1024) / 1e6) };
}

export const measuredCli = (args, ...rest) =>
  measuredNode([resolve('scripts/poststelle.js'), ...args], ...rest);

function succeeded(run) {
  expect(run.status, run.stdout.slice(-500) + run.stderr).toBe(0);
  return run;
}

export const timed = (...args) => measured(...args).then(succeeded);
export const timedNode = (...args) => measuredNode(...args).then(succeeded);
export const timedCli = (...args) => measuredCli(...args).then(succeeded);

export async function timedCall(act) {
  const start = performance.now();
  await act();
  return { seconds: (performance.now() - start) / 1000 };
}

/** Runs the acts one after another, `count` times over, and returns the runs of each. */
export async function runsInTurn(count, acts) {
  const runs = acts.map(() => []);
  while (runs[0].length < count) for (const [index, act] of acts.entries()) runs[index].push(await act());
  return runs;
}

export const median = (runs) =>
  runs.map(({ seconds }) => seconds).sort((a, b) => a - b)[Math.floor(runs.length / 2)];

export const peak = (runs) => Math.max(...runs.map(({ megabytes }) => megabytes));
