// The doctor's checks on what an Amtssignatur needs.
import { X509Certificate } from 'node:crypto';
import { type Check, checkResult, runCheck } from '../../shared/doctor/check.js';
import { inEnglish, type Text } from '../../shared/phrases/phrase.js';
import type { DeliveryConfig, Profile } from '../config/schema.js';
import { whyNoAmtssignatur } from '../formats/signing-certificate.js';
import { SEAL } from '../phrases/seal.js';
import { isSealing, whyCannotSeal } from '../rules/sealing.js';

const warning = (subject: string, why: Text | undefined): Check =>
  checkResult(subject, why && inEnglish(why), 'warning');

export function checkAttribute(name: string, pem: string): Check {
  return warning(
    `the Verwaltungseigenschaft of the certificate ${name}`,
    whyNoAmtssignatur(new X509Certificate(pem)),
  );
}

/** `sealsByDefault` is whether any of the servers speaks a protocol that does. */
export function checkSeals(
  { profiles, keyGroups }: DeliveryConfig,
  sealsByDefault: boolean,
): (Check | Promise<Check>)[] {
  return profiles
    .filter((profile) => isSealing(profile, sealsByDefault))
    .flatMap((profile) => [
      // A request may still name a key group that can seal, so this is only a warning.
      warning(
        `the seal of the profile ${profile.name}`,
        whyCannotSeal(profile, undefined, keyGroups, sealsByDefault),
      ),
      checkBildmarke(profile),
    ]);
}

async function checkBildmarke({ name, seal: { bildmarke } }: Profile): Promise<Check> {
  const subject = `the Bildmarke of the profile ${name}`;
  if (!bildmarke) return warning(subject, SEAL.noBildmarke);
  const { readBildmarke } = await import('../formats/pdf/bildmarke.js');
  return runCheck(subject, async () => readBildmarke(Buffer.from(bildmarke, 'base64')));
}
