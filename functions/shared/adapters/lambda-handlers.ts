import type { SQSEvent } from 'aws-lambda';
import { audit } from '../balance/audit.js';
import { collect } from '../drops/collect.js';
import type { Exchange } from '../exchange.js';
import { bounceTags, reportBounce } from '../notices/bounce.js';
import { collectedInboxes } from '../smoke.js';
import { SECOND } from '../time.js';
import { inboxMessage, itemMessage } from '../work/messages.js';
import { stepOfQueue } from '../work/routes.js';
import type { Services } from '../work/services.js';
import { sweep, sweepRequest } from '../work/sweep.js';
import { scheduleUpkeep } from '../work/upkeep.js';
import { MAIL_SET_VARIABLE } from '../work/wiring.js';
import { work } from '../work/worker.js';
import { DynamoDueIndex } from './dynamo-due-index.js';
import { DynamoReceiptReader } from './dynamo-receipt-reader.js';
import { DynamoTimelines } from './dynamo-timelines.js';
import { jiraTickets } from './jira-tickets.js';
import { kmsSigner } from './kms-signer.js';
import { wiring } from './lambda-runtime.js';
import { SecretStore } from './secret-store.js';
import { sesMail } from './ses-mail.js';
import { sealTimeStamper } from './time-stamp-authority.js';

function onEachMessage(handle: (body: unknown) => Promise<void>): (event: SQSEvent) => Promise<void> {
  return async ({ Records }) => {
    for (const { body } of Records) await handle(JSON.parse(body));
  };
}

/** The entry points that every exchange has. `own` is the function's services, with the exchange's adapters added. */
export function lambdaHandlers<Own extends Services>(declaration: Exchange<Own>, own: Own) {
  const { config } = own;
  const channels = {
    mail: sesMail(config.mail.from, process.env[MAIL_SET_VARIABLE]),
    jira: jiraTickets(config.jira, new SecretStore(config), config.proxy),
  };
  const timelines = new DynamoTimelines(wiring.table);
  const receipts = new DynamoReceiptReader(wiring.table);
  const dueIndex = new DynamoDueIndex(wiring.table);
  const sealing = { signer: kmsSigner(config), timeStamp: sealTimeStamper(config) };
  // The lease outlasts the function's time-out, so that it never ends while its worker still runs.
  const leaseMs = (wiring.timeoutSeconds + 10) * SECOND;
  // The function's own name says which queue it serves, since a queue and its worker have the same name.
  const step = stepOfQueue(declaration, wiring.name);
  return {
    worker: onEachMessage((body) =>
      work(
        { ...own, declaration, channels, timelines, receipts, ...sealing },
        itemMessage.parse(body),
        leaseMs,
        step,
      ),
    ),
    collect: onEachMessage(async (body) => {
      const { inbox: id, asOf } = inboxMessage.parse(body);
      const inbox = collectedInboxes(declaration, config).find((one) => one.id === id);
      if (inbox) await collect(own, inbox, asOf ? new Date(asOf) : undefined);
    }),
    bounce: onEachMessage((body) => reportBounce(own, bounceTags.parse(body).notice[0])),
    sweep: async (event: unknown) => {
      await scheduleUpkeep(own);
      return sweep({ ...own, dueIndex }, declaration.inboxes(config), sweepRequest.parse(event));
    },
    balance: () => audit({ ...own, declaration, timelines, receipts }),
  };
}
