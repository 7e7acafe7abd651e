import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { unpack } from '../../../functions/delivery/formats/multipart.js';
import { deliveryServer } from './delivery-server.js';
import { deliveryService } from './delivery-service.js';
import { dualProvider } from './dual-provider.js';
import { moaSs } from './moa-ss.js';
import { szr, zustellkopf } from './registers.js';
import { SCHEMAS, validating } from './schemas.js';
import type { Reply, Setting, StandIn } from './stand-in.js';

const plain = (status: number, text: string): Reply => ({
  status,
  contentType: 'text/plain',
  body: Buffer.from(text),
});

const STAND_INS = {
  szr,
  zustellkopf,
  'moa-ss': moaSs,
  'delivery-server': deliveryServer,
  'delivery-service': validating(SCHEMAS.zuse2, deliveryService),
  'dual-provider': validating(SCHEMAS.dual, dualProvider),
  application: (_request, _setting, refuses) => plain(refuses ? 400 : 202, ''),
} satisfies Record<string, StandIn>;

export type System = keyof typeof STAND_INS;

/**
 * Stand-ins for all that delivery talks to, each at `/<system>`, with each message saved in `<system>/` of the folder.
 * While a file `<system>.down` lies there, that one answers 503. With `.refuse` it refuses, and with `.mute` it does
 * its work and then cuts the line.
 */
export function deliveryStandIns(setting: Setting): Server {
  const { folder } = setting;
  for (const name of ['inbox', ...Object.keys(STAND_INS)]) mkdirSync(join(folder, name), { recursive: true });
  let count = 0;

  return createServer(async (request, response) => {
    const [system, standIn] =
      Object.entries<StandIn>(STAND_INS).find(([name]) => request.url === `/${name}`) ?? [];
    const hasMarkerFile = (mode: string): boolean => existsSync(join(folder, `${system}.${mode}`));
    const answer = async (): Promise<Reply> => {
      const wire = { body: await buffer(request), contentType: request.headers['content-type'] ?? '' };
      if (!system || !standIn) return plain(404, 'There is no such stand-in');
      if (hasMarkerFile('down')) return plain(503, 'The stand-in was told to be down');
      if (request.method === 'HEAD') return plain(405, '');
      const name = String(++count).padStart(6, '0');
      writeFileSync(join(folder, name), unpack(wire.body, wire.contentType).root.content);
      renameSync(join(folder, name), join(folder, system, name));
      return standIn(wire, setting, hasMarkerFile('refuse'));
    };
    const reply = await answer().catch((error: unknown) => plain(500, String(error)));
    if (hasMarkerFile('mute')) response.destroy();
    else response.writeHead(reply.status ?? 200, { 'content-type': reply.contentType }).end(reply.body);
  });
}
