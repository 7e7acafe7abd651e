import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { installPythonTool, programOf } from '../../../localstack/tools/python.js';
import { CLEAN_UPS } from '../clean-ups.js';
import { fileWith } from '../files.js';

const PYHANKO = {
  name: 'pyHanko',
  folder: 'pyhanko',
  requirements: resolve('test/support/pyhanko/requirements.txt'),
  hasAllDependencies: true,
};

/** Starts pyHanko, which ends with the test file. */
export async function pyHanko() {
  await installPythonTool(PYHANKO, console.log);
  const child = spawn(programOf(PYHANKO), ['-W', 'ignore', resolve('test/support/pyhanko/peer.py')], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  CLEAN_UPS.push(() => child.stdin.end());
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function ask(...order) {
    child.stdin.write(`${JSON.stringify(order)}\n`);
    const { result, error } = JSON.parse((await answers.next()).value);
    if (error) throw new Error(`pyHanko: ${error}`);
    return result;
  }
  return {
    /** A verdict for each signature. `trust` has the files of the trusted certificates. */
    validate: (pdf, trust) => ask('validate', { file: fileWith(pdf), trust }),
    async sign(pdf, { keyFile, certificateFile }, options = {}) {
      const out = fileWith('');
      const seconds = await ask('sign', {
        file: fileWith(pdf),
        out,
        key: keyFile,
        certificate: certificateFile,
        ...options,
      });
      return { content: readFileSync(out), seconds };
    },
  };
}
