// A flow's rows and objects as they change, so that any moment of it can be restored. Each line of a journal has
// what changed since the line before. A `stop` is a moment at which the process might have died, and at a `rest`
// no work was due.
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { itemsIn, masked } from '../faults/outcome.js';
import { newWorld } from '../faults/world.js';

const BUCKETS = ['exchangeBucket', 'privateBucket'];

/** An expiry of many items' folders stands for one expiry of each, as format 1 had them. */
export const statesIn = async (storage) =>
  (await itemsIn(storage))
    .flatMap(({ id, state, data }) =>
      (data.folders?.ids.map((one) => `expiry-${one}`) ?? [id]).map((one) => `${masked(one)} is ${state}`),
    )
    .sort();

const sortOf = ({ kind, state, data }) => [kind, data.type, state].filter(Boolean).join(' ');

/** `entryOf` turns an object's bytes into what the journal keeps of it, and `rowOf` does so for a row. */
export async function recordJournal(flow, { entryOf, rowOf }) {
  const [lines, before, known] = [[], new Map(), new Set()];
  let world: Awaited<ReturnType<typeof newWorld>>;

  async function changes() {
    const now = new Map((await world.storage.rows()).map((row) => [`row ${row.pk} ${row.sk}`, rowOf(row)]));
    for (const name of BUCKETS)
      for (const { key, etag } of await world.services[name].list('')) now.set(`${name} ${key}`, { etag });
    const changed = {};
    for (const place of new Set([...before.keys(), ...now.keys()])) {
      const value = now.get(place);
      if (JSON.stringify(value) === JSON.stringify(before.get(place))) continue;
      const [name, key] = place.split(' ');
      changed[place] = value?.etag ? entryOf(await buffer(world.services[name].read(key))) : (value ?? null);
      before.set(place, value);
    }
    return changed;
  }
  const note = async (what) =>
    lines.push({
      ...what,
      at: world.services.now(),
      outside: flow.outside?.save(),
      changed: await changes(),
    });

  /** The first sweep, and each write that leaves an item in a state that no stop has shown while its step runs. */
  async function afterWrite({ name, input, invocation }) {
    const running = (await itemsIn(world.storage)).filter(({ due }) => due?.leasedUntil).map(sortOf);
    const written = name === 'commit' ? input.map(({ item }) => item) : [];
    const stop = `${running}: ${[...new Set(written.map(sortOf))]}`;
    if (lines.length === 0 && invocation.isSweep) await note({ stop: 'files in an inbox' });
    else if (running.length > 0 && written.length > 0 && !known.has(stop)) await note({ stop });
    known.add(stop);
  }

  let turn = Promise.resolve();
  // Writes take turns, and the journal's own reads must not count as a step's.
  const onCall = (call, send) => {
    if (!call.isWrite) return send();
    const sent = turn.then(send);
    turn = sent.then(
      () => world.unwatched(() => afterWrite(call)),
      () => undefined,
    );
    return turn.then(() => sent);
  };
  const rest = async () =>
    note({ rest: { states: await statesIn(world.storage), seen: flow.outside?.seen() } });
  await flow.play(
    await flow.open(async (setting) => (world = await newWorld(setting, { onCall, onRest: rest }))),
  );
  await world.close();
  return lines;
}

export const readJournal = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Fills an empty world with all that there was at the last of these lines. */
export async function restore(world, flow, lines, bytesOf) {
  const all = Object.entries(Object.assign({}, ...lines.map(({ changed }) => changed))).filter(
    ([, value]) => value,
  );
  await world.storage.putRows(all.flatMap(([place, row]) => (place.startsWith('row ') ? row : [])));
  for (const [place, entry] of all) {
    const [name, key] = place.split(' ');
    await world.services[name]?.write(key, bytesOf(entry));
  }
  flow.outside?.restore(lines.at(-1).outside);
  world.setClock(lines.at(-1).at);
}
