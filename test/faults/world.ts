// An exchange's real steps, reached by its declared routes, with a test in the place of Lambda and the clock.

import { AsyncLocalStorage } from 'node:async_hooks';
import { collect } from '../../functions/shared/drops/collect.js';
import { MINUTE } from '../../functions/shared/time.js';
import { queueOf, routesOf, stepOfQueue } from '../../functions/shared/work/routes.js';
import { sweep } from '../../functions/shared/work/sweep.js';
import { work } from '../../functions/shared/work/worker.js';
import { CLEAN_UPS } from '../support/clean-ups.js';
import { SIGNER } from '../support/memory/signer.js';
import { inMemory } from '../support/memory/storage.js';
import { itemsIn } from './outcome.js';

// Before Node 24, each of these slows every promise until it is disabled. So all worlds share one.
const invocations = new AsyncLocalStorage();

const LEASE = MINUTE;
// Any call that is not known to read counts as a write, so a new one is covered by itself.
const READS = /^(Get|List|Head|Query|Scan|BatchGet|read|search|list|close)/;

/**
 * `beforeWaiting` is a partner's chance to act between a crash and its repair.
 * `trouble` is what goes wrong. Each part is optional.
 * - `onCall(call, send)` stands around each call of a step: `call` has `name`, `input`, `isWrite`, `invocation`,
 *   and as `rests` the number of times that the work has come to rest before it.
 * - `onMessages(messages, deliver, sweep)` delivers what is in the queue.
 * - `onRest()` is called whenever nothing is left but deadlines.
 */
export async function newWorld(
  { declaration, config, inboxes = declaration.inboxes(config), beforeWaiting, complete = (same) => same },
  trouble = {},
  newStorage = inMemory,
) {
  CLEAN_UPS.push(() => invocations.disable());
  const [mails, logged, calls, sleepers] = [[], [], [], []];
  let [skipped, rests] = [0, 0];

  async function through(name, input, send) {
    const invocation = invocations.getStore();
    if (!invocation) return send();
    // A process that was killed cleans nothing up.
    if (invocation.isDead) throw new Error('killed');
    const call = { name, input, invocation, rests, isWrite: !READS.test(name), isAfterSleep: false };
    calls.push(call);
    const sendNow = () => {
      call.isAfterSleep = invocation.hasSlept;
      return send();
    };
    return trouble.onCall ? trouble.onCall(call, sendNow) : send();
  }
  const kinds = Object.values(routesOf(declaration)).flatMap(Object.keys);
  const storage = await newStorage(['inbox', ...kinds], through);
  const { ledger, exchangeBucket, privateBucket, queues, timelines, dueIndex, receipts } = storage;
  const mail = (message, to) => through('mail', message, async () => String(mails.push({ ...message, to })));
  const log = (level) => (message, facts) =>
    invocations.getStore()?.isDead || logged.push({ level, message, ...facts });
  const services = withAdaptersWatched(
    complete({
      exchange: declaration.name,
      declaration,
      config: { ...config, drops: { settleSeconds: 0, waitMinutes: 1440 } },
      ledger,
      exchangeBucket,
      privateBucket,
      queues,
      timelines,
      dueIndex,
      receipts,
      signer: SIGNER,
      channels: { mail, jira: (ticket) => mail(ticket, ['jira']) },
      now: () => new Date(Date.now() + skipped),
      log: { info: log('info'), warn: log('warn'), error: log('error') },
    }),
    through,
  );

  /** Ends when `act` does, or when it falls asleep. Says what came of it, or nothing if it failed. */
  function invoke(subject, act) {
    return new Promise((end) => {
      const invocation = {
        subject,
        isSweep: subject === 'sweep',
        isDead: false,
        hasSlept: false,
        sleep() {
          invocation.hasSlept = true;
          return new Promise((wake) => end(void sleepers.push(() => Promise.all([wake(), running]))));
        },
      };
      const running = invocations.run(invocation, act).then(
        (value) => end(invocation.isDead ? undefined : { value }),
        (error) =>
          end(void (invocation.isDead || logged.push({ level: 'error', message: 'crashed', error }))),
      );
    });
  }
  const sweepOnce = () => invoke('sweep', () => sweep(services, inboxes, {}));
  const handle = (message) =>
    invoke(message.inbox ?? message.id, () =>
      message.inbox
        ? collect(
            services,
            inboxes.find(({ id }) => id === message.inbox),
          )
        : work(services, message, LEASE, stepOfQueue(declaration, queueOf(declaration, message.kind))),
    );

  async function drain() {
    for (;;) {
      const messages = await storage.receive();
      if (messages.length === 0) return;
      // SQS delivers a message again whose function has failed.
      const deliver = async (message) => (await handle(message)) ?? queues.send([message]);
      if (trouble.onMessages) await trouble.onMessages(messages, deliver, sweepOnce);
      else for (const message of messages) await deliver(message);
    }
  }

  /** Works until nothing is left but deadlines. Where a lease or a failure makes work wait, the clock jumps. */
  async function settle() {
    for (let round = 0; round < 200; round++) {
      await sweepOnce();
      await drain();
      await beforeWaiting?.(exchangeBucket);
      const waiting = (await itemsIn(storage)).flatMap(({ due }) =>
        due && (due.attempts > 0 || Date.parse(due.at) < +services.now() + MINUTE)
          ? Date.parse(due.leasedUntil ?? due.at)
          : [],
      );
      const files = await Promise.all(
        inboxes.filter((one) => !one.isAlsoOutbox).map(({ prefix }) => exchangeBucket.list(prefix)),
      );
      if (waiting.length > 0) skipped += Math.max(0, Math.min(...waiting) + 1 - services.now());
      else if (files.flat().length > 0) continue;
      else if (sleepers.length > 0) await sleepers.pop()();
      else {
        rests++;
        return trouble.onRest?.();
      }
    }
    throw new Error(
      `the work does not end: ${logged.findLast(({ level }) => level === 'error')?.error?.stack}`,
    );
  }

  return {
    services,
    storage,
    inboxes,
    mails,
    logged,
    calls,
    settle,
    drain,
    /** Calls that `act` makes count as no step's. */
    unwatched: (act) => invocations.exit(act),
    /** As a client, a schedule or an operator does: again until it has an answer that `isGood`. */
    async insist(act, isGood = (_value) => true) {
      for (let tries = 0; tries < 50; tries++) {
        const answer = await invoke('caller', act);
        if (answer && isGood(answer.value)) return answer.value;
      }
      throw new Error(`it never works: ${logged.at(-1)?.error?.stack}`);
    },
    /** As an operator does whose command was killed: again, until it ends or is refused as done. */
    async command(act) {
      const refused = (error) => (error.name === 'PoststelleError' ? undefined : Promise.reject(error));
      return this.insist(() => act().catch(refused));
    },
    async drop(path, content) {
      await exchangeBucket.write(`${declaration.name}/${path}`, Buffer.from(content));
      await exchangeBucket.write(
        `${declaration.name}/${path}.ctrl`,
        Buffer.from(`${path.replace(/.*\//, '')}\n${Buffer.byteLength(content)}\n`),
      );
      await settle();
    },
    setClock(time) {
      skipped = Date.parse(time) - Date.now();
    },
    pass(milliseconds) {
      skipped += milliseconds;
      return settle();
    },
    close: storage.close,
  };
}

/** HTTP calls, and each call on an LDAP or SFTP connection. */
function withAdaptersWatched(services, through) {
  const call =
    (name, act) =>
    (...args) =>
      through(name, args, () => act(...args));
  const line = (open) => async (server) =>
    new Proxy(await open(server), {
      get: (target, name) => {
        const act = target[name]?.bind?.(target);
        return act && !READS.test(String(name)) ? call(name, act) : (act ?? target[name]);
      },
    });
  const { post, connect, dial } = services;
  return {
    ...services,
    post: post && call('post', post),
    connect: connect && line(connect),
    dial: dial && line(dial),
  };
}
