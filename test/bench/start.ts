// Prints figures, and judges none of them.
import { expect, test } from 'vitest';
import { MACHINE, measuredCli, median, timed, timedNode } from '../support/bench.js';
import { folderWith } from '../support/files.js';
import { OFFLINE_COMMANDS } from '../support/offline-commands.js';

const RUNS = 7;

test('the start of each offline command, beside that of Node', async () => {
  const cwd = folderWith();
  const lines = [MACHINE];
  for (const [command, answer] of OFFLINE_COMMANDS) {
    const [ours, bare] = [[], []];
    while (ours.length < RUNS) {
      ours.push(await measuredCli(command.split(' '), cwd));
      bare.push(await timedNode(['--eval', '0'], cwd));
    }
    expect(ours[0].stderr).toMatch(answer);
    lines.push(`${command}: ${median(ours).toFixed(2)} s; Node alone ${median(bare).toFixed(2)} s`);
  }
  console.log(lines.join('\n'));
});

test('"config check" of the example from start to end, in turn with "node -e 0"', async () => {
  const [ours, bare] = [[], []];
  while (ours.length < 31) {
    ours.push(await timed(process.execPath, ['scripts/poststelle.js', 'config', 'check']));
    bare.push(await timed(process.execPath, ['-e', '0']));
  }
  expect(ours[0].stdout).toContain('is valid');
  const [check, node] = [median(ours), median(bare)];
  console.log(
    `${MACHINE}\nconfig check: ${check.toFixed(3)} s; node -e 0: ${node.toFixed(3)} s; ratio ${(check / node).toFixed(2)}`,
  );
});
