import * as z from 'zod';
import { Kind } from '../../functions/shared/ledger/items.js';
import { sealTimelines } from '../../functions/shared/seals/seal-timelines.js';
import { SEALING_ID, SEALING_UPKEEP } from '../../functions/shared/seals/sealing.js';
import { SealStore } from '../../functions/shared/seals/store.js';
import { DAY, SECOND } from '../../functions/shared/time.js';
import { newServices } from './services.js';

const things = new Kind({ name: 'thing', states: { open: [] }, data: z.object({}), summary: () => ({}) });

/** Adds an entry to a timeline, and makes its item if there is none. */
export async function note({ ledger }, id, event, detail?) {
  const [item, events] = [await ledger.get(id), [{ event, detail }]];
  await ledger.commit(
    item ? things.advance(item, { events }) : things.create(id, { state: 'open', data: {}, events }),
  );
}

export async function sealsOf(services) {
  const store = new SealStore(services);
  const seals = await Promise.all(
    (await store.names().inForceFrom(0, Infinity)).map((name) => store.read(name)),
  );
  return Promise.all(seals.map(async (seal) => ({ ...seal, leaves: await store.leavesOf(seal) })));
}

/** Services in memory, whose timelines go by their clock. */
export async function sealingServices(more = {}) {
  const services = { ...(await newServices()), ...more };
  services.ledger.clock.now = services.now;
  await services.ledger.commit(SEALING_UPKEEP.plan(services, undefined));
  const step = async (mostRows?) => sealTimelines(services, await services.ledger.get(SEALING_ID), mostRows);
  return Object.assign(services, {
    step,
    note: async (id, event, detail?) => {
      await note(services, id, event, detail);
      services.moveClock(SECOND);
    },
    nextDay: (mostRows?) => {
      services.moveClock(2 * DAY);
      return step(mostRows);
    },
    /** Changes an item's rows in the table, as somebody with rights to it could. `undefined` deletes a row. */
    tamper(id, change) {
      const { table } = services.ledger;
      const own = [...table].filter(([, { pk, events }]) => pk === `item#${id}` && events);
      for (const [index, [key, row]] of own.entries()) {
        const changed = change(structuredClone(row), index);
        if (changed) table.set(key, changed);
        else table.delete(key);
      }
      return () => own.map((entry) => table.set(...entry));
    },
  });
}

/** All seals, also those that are superseded. */
export async function allSeals(services) {
  const all = [];
  for await (const name of new SealStore(services).names().newestFirst()) all.push(name);
  return all;
}
