// What one run of the balance asks for, with a history of any size.
import { rowsOf } from '../../functions/shared/adapters/ledger-rows.js';
import { audit } from '../../functions/shared/balance/audit.js';
import { latestBalance, takeBalance, totalsOf } from '../../functions/shared/balance/balance.js';
import { revise } from '../../functions/shared/ledger/items.js';
import { after, DAY, HOUR } from '../../functions/shared/time.js';

const DAYS = 10;

function letterOf(id, receivedAt) {
  const item = {
    id,
    kind: 'letter',
    state: 'confirmed',
    version: 0,
    data: {},
    outcome: 'finished',
    partners: ['EHUG'],
  };
  return { ...item, receivedAt: receivedAt.toISOString() };
}

/** Stores and counts `count` letters that are about a year old, and then adds 20 new ones. Returns the next run. */
export async function runAfterHistory(services, count) {
  const { ledger, now } = services;
  const yearAgo = after(now(), -365 * DAY);
  for (let first = 0; first < count; first += 1000) {
    const letters = Array.from({ length: 1000 }, (_, index) =>
      letterOf(`old-${first + index}`, after(yearAgo, (index % DAYS) * DAY)),
    );
    const rows = letters.flatMap((letter) => rowsOf(revise(letter), {})).map(({ Item }) => Item);
    await services.putRows(JSON.parse(JSON.stringify(rows)));
  }
  await takeBalance({ ...services, now: () => after(now(), -HOUR) });
  const today = now();
  for (let index = 0; index < 20; index++)
    await ledger.commit(revise(letterOf(`new-${index}`, today), { events: [{ event: 'made' }] }));
  return async () => {
    await audit(services);
    return totalsOf(await latestBalance(services)).letter.received;
  };
}
