import { oneNamed } from '../../shared/config/fields.js';
import { folderPrefix } from '../../shared/config/names.js';
import type { Config } from '../../shared/config/schema.js';
import type { Inbox } from '../../shared/drops/inbox.js';
import { ownConvention } from '../../shared/drops/own-control.js';
import { ConfigError } from '../../shared/errors.js';
import { SMOKE_FOLDERS, SMOKE_MAIL, SMOKE_PARTNER, smokeInbox } from '../../shared/smoke.js';
import { deliveryFolders } from '../config/folders.js';
import { type DeliveryConfig, type Profile, profile, type Server } from '../config/schema.js';

export function deliveryOf({ delivery }: Config): DeliveryConfig {
  if (!delivery) throw new ConfigError('the config has no section "delivery"');
  return delivery;
}

export function profileNamed(config: Config, name: string): Profile {
  return name === SMOKE_PARTNER
    ? smokeProfile(config)
    : oneNamed(deliveryOf(config).profiles, name, 'sender profile');
}

export function serverNamed(config: Config, name: string): Server {
  return oneNamed(deliveryOf(config).servers, name, 'delivery server');
}

/** The sender of `poststelle smoke`. It may not sign through MOA-SS, which would see its documents. */
function smokeProfile(config: Config): Profile {
  const sender = {
    name: 'Poststelle, Funktionstest',
    street: '-',
    building: '-',
    postalCode: '-',
    municipality: '-',
  };
  const keyGroups = deliveryOf(config).keyGroups.flatMap(({ name, by }) => (by === 'moa-ss' ? [] : name));
  return { name: SMOKE_PARTNER, ...profile.parse({ sender, keyGroups, notify: { mail: [SMOKE_MAIL] } }) };
}

export function deliverySmokeInbox({ delivery }: Config): Inbox | undefined {
  return delivery && smokeInbox('delivery', ownConvention('request', { controlFile: true }));
}

/** Where the answers to a profile's dropped requests go. */
export function outboxPrefix(name: string): string {
  return folderPrefix('delivery', (name === SMOKE_PARTNER ? SMOKE_FOLDERS : deliveryFolders(name)).outbox);
}

/** An inbox has its profile's name as its ID. */
export function deliveryInboxes({ delivery }: Config): Inbox[] {
  return (delivery?.profiles ?? []).map(({ name, controlFile }) => ({
    id: name,
    prefix: folderPrefix('delivery', deliveryFolders(name).inbox),
    conventions: [ownConvention('request', { controlFile })],
  }));
}

export type Caller = 'sender' | 'server';

/** The secret with the hashes of a caller's passwords. */
export const passwordSecret = (caller: Caller, name: string): string => `delivery-${caller}-${name}`;

export const kmsAlias = ({ name, stage }: Config, keyGroup: string): string =>
  `alias/${name}/${stage}/${keyGroup.replaceAll('.', '/')}`;

export const PATHS = { requests: 'delivery', proofs: 'proofs' };
export const PROOF_URL_VARIABLE = 'POSTSTELLE_PROOF_URL';
/** Set only if the config gives the endpoint's address. Otherwise the WSDL names the one that its caller used. */
export const ENDPOINT_URL_VARIABLE = 'POSTSTELLE_ENDPOINT_URL';

/** What the stack puts beside the code of the function that signs. */
export const LIBXSLT_FILES = {
  'libxslt.mjs': 'libxslt-wasm/output/libxslt.js',
  'libxslt.wasm': 'libxslt-wasm/output/libxslt.wasm',
  'libxslt-worker.mjs': '#libxslt-worker',
};
