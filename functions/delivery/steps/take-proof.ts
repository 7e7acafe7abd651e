import type { Services } from '../../shared/work/services.js';
import { Refusal } from '../formats/errors.js';
import type { Report } from '../formats/report.js';
import { acknowledgement, readServiceMessage } from '../formats/service-message.js';
import { envelope } from '../formats/soap.js';
import { type Delivery, deliveries } from '../model.js';
import { type Answer, faultFor } from './answer.js';
import { isAbout, takeMessage } from './take-message.js';

/** Takes what a delivery server sends unasked. It is acknowledged only once it and all that follows from it are committed. */
export async function takeProof(
  services: Services,
  server: string,
  body: Buffer,
  contentType?: string,
): Promise<Answer> {
  try {
    const message = readServiceMessage(body, contentType);
    const { report, version } = message;
    const { id } = await deliveryFor(services, server, report);
    await takeMessage(services, id, message);
    return {
      ...envelope(acknowledgement(report), version),
      status: 200,
      outcome: `${report.name} for ${id}`,
    };
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    return faultFor(refusal, contentType);
  }
}

/** The delivery that a report is about. It must have been sent to this very server. */
async function deliveryFor({ ledger }: Services, server: string, report: Report): Promise<Delivery> {
  const ownId = report.protocol === 'zusemsg-1.4.1' ? report.id : report.appId;
  const ids = ownId ? [ownId.slice(0, 100)] : report.serverId ? await ledger.find(report.serverId, 20) : [];
  const found = (await ledger.getMany(ids))
    .flatMap((item) => (item.kind === deliveries.name ? deliveries.parse(item) : []))
    .filter(({ state, data }) => state !== 'accepted' && state !== 'loaded' && data.server === server)
    .find((delivery) => isAbout(delivery, report));
  if (!found) throw new Refusal('unknownId', `no delivery with these IDs was handed to ${server}`);
  return found;
}
