import { randomInt } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { providePrograms } from '../../localstack/tools/programs.js';

export default async function setup() {
  await providePrograms(
    [
      'gpg',
      'gpgconf',
      'gpg-connect-agent',
      'sftp',
      'zip',
      'unzip',
      'qpdf',
      'gs',
      'pdfinfo',
      'pdfsig',
      'pdftocairo',
      'pdftoppm',
      'pdftotext',
      'zbarimg',
      'dmtxread',
      'xmllint',
      'xmlsec1',
      'slapd',
      'sshd',
      'ldapadd',
      'ldapmodify',
      'ldapsearch',
      'openssl',
      'curl',
    ],
    console.log,
  );
  if (!process.env.POSTSTELLE_SAMPLES)
    console.log('POSTSTELLE_SAMPLES is not set, so the tests on public samples are skipped.');
  process.env.POSTSTELLE_SEED ??= String(randomInt(1_000_000));
  console.log(`To repeat this run's random faults, set POSTSTELLE_SEED=${process.env.POSTSTELLE_SEED}.`);
  // Short, since gpg-agent's socket lies below it.
  const folder = mkdtempSync(join(process.platform === 'darwin' ? '/tmp' : tmpdir(), 'pt-'));
  process.env.POSTSTELLE_TEST_TMP = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
