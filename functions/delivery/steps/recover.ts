// After a restore: enters the requests that have been accepted or have ended since, so that each is handed over once.
import { json } from 'node:stream/consumers';
import pMap from 'p-map';
import { internalKey } from '../../shared/ledger/items.js';
import { load } from '../../shared/ledger/ledger.js';
import { raiseDoubt } from '../../shared/restore/doubt.js';
import { type ItemRecord, RECOVERED, readRecord, recover } from '../../shared/restore/records.js';
import { type Trace, type Traces, unknownOnes } from '../../shared/restore/traces.js';
import { AT_ONCE, type Services } from '../../shared/work/services.js';
import { contentTypeOf } from '../formats/soap.js';
import { callbacks, type Delivery, deliveries } from '../model.js';
import { EVENTS } from '../phrases/events.js';
import { expiriesOf } from './endings.js';
import { storedRequest } from './stored-request.js';

const OPEN = ['accepted', 'loaded', 'sealed'];

export async function recoverDeliveries(services: Services, traces: Traces): Promise<void> {
  await pMap(traces.in('records'), (trace) => recoverEnded(services, trace), AT_ONCE);
  await pMap(unknownOnes(traces.in('requests')), (trace) => recoverOpen(services, trace), AT_ONCE);
  for (const trace of unknownOnes([...traces.in('callbacks'), ...traces.in('notices')]))
    await recoverNotification(services, trace);
  for (const trace of unknownOnes(traces.in('proofs'))) await recoverProof(services, trace);
}

function keysOf(record: ItemRecord): string[] {
  const { id, data } = deliveries.parse({ ...record, version: 0 });
  return [internalKey(id.replace(/-\d+$/, '')), data.appId, data.statement?.serverId ?? ''];
}

async function recoverEnded(services: Services, { owner: id, files }: Trace): Promise<void> {
  const known = await load(services.ledger, deliveries, id);
  // An operator's cancellation leaves a record too if it loses the race with the hand-over.
  const file = files.find(({ key }) => key.endsWith('.handed-over.json')) ?? files[0];
  if (!file || (known && !OPEN.includes(known.state))) return;
  const record = await readRecord(services, file.key);
  const isAwaited = deliveries.parse({ ...record, version: 0 }).data.answerBy !== undefined;
  const change = await recover(services, deliveries, record, {
    keys: keysOf(record),
    dueAt: isAwaited ? services.now() : null,
  });
  await services.ledger.commit(change, ...expiriesOf(services, id));
}

async function recoverOpen(services: Services, { owner: id, at, files, prefix }: Trace): Promise<void> {
  const { ledger, privateBucket, now } = services;
  const [file, rival] = files.filter(({ key }) => key.endsWith('/request.json'));
  if (!file || (await ledger.get(id))) return;
  const { record } = storedRequest.parse(await json(privateBucket.read(file.key)));
  if (record && !rival)
    return ledger.commit(await recover(services, deliveries, record, { keys: keysOf(record), dueAt: now() }));
  const why = EVENTS.acceptedSince({ prefix });
  await raiseDoubt(services, at, { about: id, why });
}

/** A notification's ID tells what became of its delivery. Whether it was sent is unknown, so it waits for an operator. */
async function recoverNotification(services: Services, { owner, files }: Trace): Promise<void> {
  const { ledger } = services;
  const [, way, about = '', topic] = /^(callback|notice)-(MZS-\w+-\d+)-(.+)$/.exec(owner) ?? [];
  const delivery = await load(ledger, deliveries, about);
  if (!delivery) return;
  const state = laterState(delivery, topic);
  if (state) await ledger.commit(deliveries.advance(delivery, { state, events: [RECOVERED] }));
  const { profile, dialect } = delivery.data;
  const data = {
    about,
    profile,
    key: files.at(-1)?.key ?? '',
    contentType: contentTypeOf(dialect.version),
    attempts: 0,
    isStalled: true,
  };
  if (way === 'callback')
    await ledger.commit(
      callbacks.create(owner, { state: 'waiting', data, keys: [about], events: [RECOVERED] }),
    );
}

/** A proof is taken again from its file. Its notification has been entered before, and so does not go out twice. */
async function recoverProof(services: Services, { owner, files }: Trace): Promise<void> {
  const [, about = ''] = /^proof-(MZS-\w+-\d+)-/.exec(owner) ?? [];
  const { readKeptMessage, takeMessage } = await import('./take-message.js');
  const key = files.at(-1)?.key;
  if (key && (await services.ledger.get(about)))
    await takeMessage(services, about, await readKeptMessage(services, key));
}

function laterState({ state }: Delivery, topic: string | undefined): Delivery['state'] | undefined {
  const later: Delivery['state'][] =
    state === 'handed-over'
      ? ['delivered', 'undelivered', 'failed']
      : state === 'undelivered'
        ? ['delivered']
        : [];
  return later.find((one) => one === topic);
}
