// Whether a profile's documents get an Amtssignatur, and with which key.
import type { Text } from '../../shared/phrases/phrase.js';
import type { KeyGroup, Profile } from '../config/schema.js';
import { SEAL } from '../phrases/seal.js';

/** `sealsByDefault` is what the protocol does for a profile that does not say. */
export const isSealing = ({ seal }: Profile, sealsByDefault: boolean): boolean =>
  seal.enabled ?? sealsByDefault;

/** `requested` is the request's SignatureProfileID. */
export function sealingKeyGroup(
  { seal, keyGroups }: Profile,
  requested: string | undefined,
): string | undefined {
  return seal.keyGroup ?? requested ?? keyGroups[0];
}

/** Undefined if the profile can seal this request, or does not seal at all. */
export function whyCannotSeal(
  profile: Profile,
  requested: string | undefined,
  keyGroups: KeyGroup[],
  sealsByDefault: boolean,
): Text | undefined {
  if (!isSealing(profile, sealsByDefault)) return undefined;
  const group = keyGroups.find(({ name }) => name === sealingKeyGroup(profile, requested));
  if (!group) return SEAL.noKeyGroup({ profile: profile.name });
  return group.by === 'moa-ss' ? SEAL.inMoaSs({ profile: profile.name, keyGroup: group.name }) : undefined;
}
