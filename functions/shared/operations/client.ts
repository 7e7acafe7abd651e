import { approvals } from '../approvals/approval.js';
import { balances } from '../balance/balance.js';
import type { ReceiptReader } from '../balance/receipt-reader.js';
import { drops } from '../drops/drop.js';
import { erasures, holds } from '../erasure/model.js';
import { ConfigError, PoststelleError } from '../errors.js';
import type { ExchangeServices } from '../exchange.js';
import type { FontFiles } from '../fonts.js';
import type { Item } from '../ledger/items.js';
import { locate, type SearchableLedger } from '../ledger/search.js';
import { notices } from '../notices/notice.js';
import type { OperatorServices } from '../orders/give.js';
import { orders } from '../orders/order.js';
import { doubts } from '../restore/doubt.js';
import { expiries } from '../retention/expiry.js';
import type { Signer } from '../seals/signer.js';
import type { Scratch } from '../storage.js';
import type { Timelines } from '../timelines/timelines.js';
import { exchanges } from '../work/pauses.js';
import type { Resources } from '../work/wiring.js';
import type { DeadLetters } from './dead-letters.js';
import type { ExchangeOperations } from './exchange-operations.js';

/** An exchange's services on a deployed stage, for code that runs outside its functions, such as the CLI. */
export interface StageServices extends ExchangeServices, OperatorServices {
  resources: Resources;
  receipts: ReceiptReader;
  timelines: Timelines;
  signer: Signer;
  deadLetters: DeadLetters;
  fonts: FontFiles;
  scratch: Scratch;
}

/** Everything through which the CLI and the console work with one exchange. */
export interface ExchangeClient extends StageServices, Pick<SearchableLedger, 'kinds' | 'partners'> {
  operations: ExchangeOperations;
  /** In the hosted console, the ID that the login provider has for the `actor`. */
  personId?: string;
}

export function exchangeClient(services: StageServices, operations: ExchangeOperations = {}): ExchangeClient {
  // Only these kinds are shown to operators. A ledger holds others too, such as the hashes of passwords.
  const kinds = [
    ...services.declaration.kinds,
    orders,
    drops,
    notices,
    expiries,
    exchanges,
    balances,
    doubts,
    approvals,
    erasures,
    holds,
  ];
  const partners = services.declaration.partners(services.config).map(({ name }) => name);
  return { ...services, operations, kinds, partners };
}

export function clientOf(clients: ExchangeClient[], exchange: string): ExchangeClient {
  const client = clients.find((one) => one.exchange === exchange);
  if (client) return client;
  const names = clients.map((one) => one.exchange).join(', ');
  throw new ConfigError(`there is no exchange ${exchange}, only ${names}`);
}

export async function needItem(clients: ExchangeClient[], id: string): Promise<[ExchangeClient, Item]> {
  const found = await locate(clients, id);
  if (!found) throw new PoststelleError(`no item has the ID ${id}; "poststelle find" searches by other keys`);
  return found;
}
