import { Duration } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { Exchange } from '../functions/shared/exchange.js';
import { routesOf } from '../functions/shared/work/routes.js';
import type { CoreStack } from './core-stack.js';
import { allowConsoleToWrite, denyWritingSeals } from './exchange-policies.js';
import { ExchangeStack } from './exchange-stack.js';

/**
 * The stack of an exchange that has none of its own in `lib/exchanges/`. Each worker may do all that an exchange can do
 * within its own folders and ledger. An own stack narrows that, and can add schedules, secrets and endpoints.
 */
export class DefaultExchangeStack extends ExchangeStack {
  constructor(scope: Construct, core: CoreStack, declaration: Exchange) {
    super(scope, core, declaration);
    allowConsoleToWrite(this, '');
    const impact = `Work in ${declaration.description} is not done.`;
    const workers = Object.keys(declaration.routes).map((queue) =>
      this.addWorker(queue, { timeout: Duration.minutes(5), concurrency: 4, impact }),
    );
    for (const worker of workers) {
      worker.allowLedger('find', 'withdraw');
      worker.allowPrivate('read', '');
      worker.allowPrivate('write', '');
      worker.function.addToRolePolicy(denyWritingSeals(this));
      worker.allowExchange('write', `${declaration.name}/`);
      worker.wakes(...Object.values(routesOf(declaration)).flatMap(Object.keys));
    }
  }
}
