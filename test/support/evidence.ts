import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from './files.js';

export function unpacked(zip) {
  const folder = join(folderWith(), 'evidence');
  execFileSync('unzip', ['-q', zip, '-d', folder]);
  return folder;
}

/** Types the commands of the note into a shell that has no programs but openssl and sha256sum. Returns what they print. */
export function followNote(folder, authorityCertificate?) {
  const PATH = folderWith();
  for (const program of ['openssl', 'sha256sum'])
    symlinkSync(String(execFileSync('sh', ['-c', `command -v ${program}`])).trim(), join(PATH, program));
  if (authorityCertificate) copyFileSync(authorityCertificate, join(folder, '../tsa.pem'));
  const commands = readFileSync(join(folder, 'PRUEFUNG.txt'), 'utf8').match(/^ {4}.*/gm);
  const options = { cwd: folder, env: { PATH }, encoding: 'utf8' } as const;
  return spawnSync('/bin/sh', ['-c', ['exec 2>&1', ...commands].join('\n')], options).stdout;
}
