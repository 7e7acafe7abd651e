import { createWriteStream, existsSync } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { Option } from 'commander';
import { messageOf, PoststelleError } from '../../../functions/shared/errors.js';
import { LANGUAGES, type Language } from '../../../functions/shared/localized-text.js';
import { needItem } from '../../../functions/shared/operations/client.js';
import { fingerprintOf } from '../../../functions/shared/seals/signer.js';
import type { Verdict } from '../../../functions/shared/seals/verify-evidence.js';
import { openClients } from '../clients.js';
import { command } from '../command.js';
import { config, json, optionalReason, stage } from '../options.js';
import { type JsonOption, print, report, UsageError } from '../output.js';
import { enterStage, type StageOptions } from '../stage.js';

export const commands = [
  command(
    'evidence [id]',
    'write a signed ZIP on one item, for a court or an auditor, or check one',
    optionalReason,
    stage,
    config,
    json,
  )
    .option('--out <file>', 'default: <id>.zip')
    .addOption(new Option('--language <code>', 'of its PDF').choices(LANGUAGES).default('de'))
    .option('--verify <zip>', 'check a ZIP, offline; exits with 1 if anything was changed')
    .option('--signer <pem>', 'with --verify: the public key that it must be signed with')
    .option('--public-key', "print the stage's public key, for --signer")
    .action(evidence),
];

interface Options extends StageOptions, JsonOption {
  out?: string;
  language: Language;
  reason?: string;
  verify?: string;
  signer?: string;
  publicKey?: boolean;
}

async function evidence(id: string | undefined, options: Options): Promise<void> {
  if ([id, options.verify, options.publicKey].filter(Boolean).length !== 1)
    throw new UsageError("it needs one of an item's ID, --verify and --public-key");
  if (options.signer !== undefined && !options.verify) throw new UsageError('--signer needs --verify');
  if (options.verify) return verify(options.verify, options);
  return id ? write(id, options) : printPublicKey(options);
}

async function write(id: string, options: Options): Promise<void> {
  const [client, item] = await needItem(await openClients(await enterStage(options)), id);
  const path = options.out ?? `${id.replace(/[^\w.-]/g, '_')}.zip`;
  if (existsSync(path)) throw new PoststelleError(`${path} exists already; name another file with --out`);
  // The ZIP gets its final name only once it is complete, so that a killed run never leaves half a ZIP under that name.
  const unfinished = `${path}.part`;
  try {
    const { evidenceZip, recordExport } = await import('../../../functions/shared/operations/evidence.js');
    await recordExport(client, item, options.reason);
    const zip = evidenceZip(client, item, options.language);
    await pipeline(zip, createWriteStream(unfinished, { mode: 0o600 }));
    await rename(unfinished, path);
  } finally {
    await rm(unfinished, { force: true });
  }
  const verdict = await verdictOn(path);
  report(options, { file: path, ...verdict }, [
    `${path} is written. Begin with timeline.pdf; PRUEFUNG.txt says how to check it.`,
    ...sealLines(verdict),
  ]);
  if (verdict.problems.length > 0) process.exitCode = 1;
}

async function printPublicKey(options: Options): Promise<void> {
  const stageConfig = await enterStage(options);
  const { kmsSigner } = await import('../../../functions/shared/adapters/kms-signer.js');
  const pem = await kmsSigner(stageConfig).publicKey();
  if (options.json) return report(options, { pem, fingerprint: fingerprintOf(pem) }, []);
  print(...pem.trimEnd().split('\n'));
  console.error(`Its fingerprint is ${fingerprintOf(pem)}`);
}

async function verify(zip: string, options: Options): Promise<void> {
  const expected = options.signer === undefined ? undefined : await fingerprintIn(options.signer);
  const verdict = await verdictOn(zip, expected);
  const { id, ledger, signer, problems } = verdict;
  const isIntact = problems.length === 0;
  report(options, { isIntact, isSignerChecked: Boolean(expected), ...verdict }, [
    ...(signer && id ? [`It says that it is on ${id}, from ${ledger}. Its key is ${signer}.`] : []),
    ...(expected ? [] : ['Whose key that is was not checked: give --signer, or compare the fingerprint.']),
    ...sealLines(verdict),
    isIntact
      ? `${zip} is as it was signed${expected ? ', with the key that was given' : ''}.`
      : `${zip} does not hold.`,
  ]);
  if (!isIntact) process.exitCode = 1;
}

async function fingerprintIn(file: string): Promise<string> {
  try {
    return fingerprintOf(await readFile(file));
  } catch (cause) {
    throw new UsageError(`--signer: ${file} is no public key in PEM: ${messageOf(cause)}`, { cause });
  }
}

async function verdictOn(zip: string, expectedSigner?: string): Promise<Verdict> {
  const { isProofFile, verifyEvidence } = await import('../../../functions/shared/seals/verify-evidence.js');
  const { readZip } = await import('../read-zip.js');
  return verifyEvidence(await readZip(zip, isProofFile), expectedSigner);
}

/** What is wrong, or else since when the entries are protected. */
function sealLines({ problems, seals, unsealed }: Verdict): string[] {
  if (problems.length > 0) return problems.map((problem) => `Wrong: ${problem}.`);
  return [
    ...seals.map(({ number, sealedAt, entries, timeStampedAt }) => {
      const stamp = timeStampedAt
        ? ` Its time-stamp says ${timeStampedAt}; who gave it was not checked.`
        : '';
      return `Seal ${number} protects the entries 1 to ${entries} since ${sealedAt}.${stamp}`;
    }),
    ...unsealed.map(({ at, event }) => `Not sealed yet: ${at} ${event}`),
  ];
}
