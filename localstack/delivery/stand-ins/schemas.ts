// The stand-ins for ZUSEMSG 2 and Duale Zustellung refuse what the real schemas refuse. Those are other people's files,
// so this works only where POSTSTELLE_SAMPLES names their folder.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fault, type Wire, withMessage } from '../../../functions/delivery/formats/soap.js';
import { standalone } from '../../../functions/delivery/formats/xml.js';
import type { StandIn } from './stand-in.js';

export const SCHEMAS = { zuse2: 'zusemsg-2.4/zuse_p2.xsd', dual: 'dual-delivery/all.xsd' };

/** What xmllint has against a message. Undefined if it is valid, or if the schemas are not at hand. */
export function schemaFaults(schema: string, message: Wire): string | undefined {
  const folder = process.env.POSTSTELLE_SAMPLES;
  if (!folder) return undefined;
  const args = ['--nonet', '--noout', '--huge', '--schema', join(folder, schema), '-'];
  const { status, stderr, error } = spawnSync('xmllint', args, {
    input: withMessage(message, standalone),
    encoding: 'utf8',
  });
  return status === 0 ? undefined : (error?.message ?? stderr);
}

export function validating(schema: string, standIn: StandIn): StandIn {
  return (request, ...rest) => {
    const faults = schemaFaults(schema, request);
    return faults ? { ...fault('sender', faults), status: 500 } : standIn(request, ...rest);
  };
}
