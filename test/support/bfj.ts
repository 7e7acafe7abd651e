import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { generateKey } from '../../functions/letters/formats/keys.js';
import { fileWith } from './files.js';
import { gnupg, infoUnzip, infoZip } from './programs.js';

/** The BfJ's own tools, Info-ZIP and GnuPG, with the key files that env.json has as `pgp`. */
export function bfjTools(pgp) {
  const tools = gnupg();
  let hasKey = false;
  return {
    ...tools,
    pgp,
    /** The gateway's side of the same keys. */
    secrets: {
      read: async (name) =>
        readFileSync(
          { 'letters-gateway': pgp.gatewaySecretKey, 'letters-bfj': pgp.partnerSecretKey }[name],
          'utf8',
        ),
    },
    seal: (files, ...options) => tools.encrypt(infoZip(files), pgp.gatewayPublicKey, ...options),
    /** The files in a package of ours, as GnuPG and Info-ZIP find them. */
    open(sealed) {
      if (!hasKey) tools.gpg('--import', pgp.partnerSecretKey);
      hasKey = true;
      return infoUnzip(tools.gpg('--decrypt', fileWith(sealed)));
    },
  };
}

/** For a test that has no stack. RSA keys are slow to make, so the first test of a run leaves them for the others. */
export async function testPgpKeys() {
  const shared = join(process.env.POSTSTELLE_TEST_TMP, 'pgp-keys.json');
  if (!existsSync(shared)) renameSync(fileWith(JSON.stringify(await newPgpKeys())), shared);
  return JSON.parse(readFileSync(shared, 'utf8'));
}

async function newPgpKeys() {
  const [gateway, partner] = await Promise.all(
    ['gateway', 'bfj'].map((name) => generateKey(name, `${name}@example.org`)),
  );
  return {
    gatewayPublicKey: fileWith(gateway.toPublic().armor()),
    gatewaySecretKey: fileWith(gateway.armor()),
    partnerSecretKey: fileWith(partner.armor()),
  };
}
