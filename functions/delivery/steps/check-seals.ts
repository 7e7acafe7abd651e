// The doctor's checks on what an Amtssignatur needs.
import { X509Certificate } from 'node:crypto';
import { type Check, checkResult, runCheck } from '../../shared/doctor/check.js';
import { inEnglish, type Text } from '../../shared/phrases/phrase.js';
import type { DeliveryConfig, Profile } from '../config/schema.js';
import { whyNoAmtssignatur } from '../formats/signing-certificate.js';
import { SEAL } from '../phrases/seal.js';
import { isSealing, whyCannotSeal } from '../rules/sealing.js';
import { serverOf } from '../rules/way-out.js';

const warning = (subject: string, why: Text | undefined): Check =>
  checkResult(subject, why && inEnglish(why), 'warning');

export function checkAttribute(name: string, pem: string): Check {
  return warning(
    `the Verwaltungseigenschaft of the certificate ${name}`,
    whyNoAmtssignatur(new X509Certificate(pem)),
  );
}

export function checkSeals(delivery: DeliveryConfig): (Check | Promise<Check>)[] {
  return delivery.profiles.flatMap((profile) => {
    const sealsByDefault = serverOf(profile, delivery) !== undefined;
    if (!isSealing(profile, sealsByDefault)) return [];
    // A request may still name a key group that can seal, so this is only a warning.
    const why = whyCannotSeal(profile, undefined, delivery.keyGroups, sealsByDefault);
    return [warning(`the seal of the profile ${profile.name}`, why), checkBildmarke(profile)];
  });
}

async function checkBildmarke({ name, seal: { bildmarke } }: Profile): Promise<Check> {
  const subject = `the Bildmarke of the profile ${name}`;
  if (!bildmarke) return warning(subject, SEAL.noBildmarke);
  const { readBildmarke } = await import('../formats/pdf/bildmarke.js');
  return runCheck(subject, async () => readBildmarke(Buffer.from(bildmarke, 'base64')));
}
