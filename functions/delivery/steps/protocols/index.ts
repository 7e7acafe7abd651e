import type { ProtocolName } from '../../config/servers.js';
import { dual } from './dual.js';
import type { Protocol } from './protocol.js';
import { zuse1 } from './zuse1.js';
import { zuse2 } from './zuse2.js';

const BY_NAME: Record<ProtocolName, Protocol> = { 'zusemsg-1.4.1': zuse1, 'zusemsg-2': zuse2, dual };

export const protocolNamed = (name: ProtocolName = 'zusemsg-1.4.1'): Protocol => BY_NAME[name];
