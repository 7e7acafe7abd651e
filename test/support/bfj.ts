import { readFileSync } from 'node:fs';
import * as openpgp from 'openpgp';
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

/** RSA is slow to make and, on Node 20, to decrypt with. So tests that open hundreds of packages use this. */
export async function keyOnCurve(name, email) {
  const made = await openpgp.generateKey({ curve: 'nistP256', userIDs: [{ name, email }], format: 'object' });
  return made.privateKey;
}

/** For a test that has no stack. */
export async function newPgpKeys(newKey = generateKey) {
  const [gateway, partner] = await Promise.all(
    ['gateway', 'bfj'].map((name) => newKey(name, `${name}@example.org`)),
  );
  return {
    gatewayPublicKey: fileWith(gateway.toPublic().armor()),
    gatewaySecretKey: fileWith(gateway.armor()),
    partnerSecretKey: fileWith(partner.armor()),
  };
}
