import type { ExchangeServices } from '../exchange.js';
import { checkSeals } from '../seals/check-seals.js';
import { DAY } from '../time.js';
import { isBeingRestored } from '../work/pauses.js';
import { type Balance, totalsOf, updateBalance } from './balance.js';
import type { BalanceServices } from './changed-days.js';
import { NO_FIGURES } from './figures.js';

const SEALED_TIMELINES_PER_RUN = 500;

/** The partners that have sent nothing for longer than they may. One that has never sent anything is not counted as silent. */
export function silentPartners(
  { config, declaration, now }: ExchangeServices,
  { lastHeard }: Balance,
): string[] {
  return declaration
    .partners(config)
    .filter(({ name, silentAfterDays }) => {
      const last = lastHeard[name];
      return silentAfterDays && last && now().getTime() - Date.parse(last) > silentAfterDays * DAY;
    })
    .map(({ name }) => name);
}

/** The scheduled count of the balance. Its log lines feed the dashboard, and the alarms on discrepancies and silent partners. */
export async function audit(services: BalanceServices): Promise<void> {
  const { declaration, log } = services;
  // A table that is half copied would not add up.
  if (await isBeingRestored(services)) return;
  await checkSeals(services, SEALED_TIMELINES_PER_RUN);
  const balance = await updateBalance(services);
  log.info('counted', totalsOf(balance)[declaration.mainKind] ?? NO_FIGURES);
  if (balance.amiss.length > 0) log.error('the balance is off', { amiss: balance.amiss });
  for (const partner of silentPartners(services, balance)) log.warn('a partner has gone silent', { partner });
}
