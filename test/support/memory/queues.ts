/** Queues in memory. `routes` has the kinds of message that have a queue, with `inbox` as one. */
export class MemoryQueues {
  readonly waiting = [];

  constructor(readonly routes) {}

  async send(messages) {
    for (const { inbox, kind } of messages)
      if (!this.hasQueueFor(inbox ? 'inbox' : kind))
        throw new TypeError(`this function has no queue for "${kind ?? 'inbox'}"`);
    this.waiting.push(...JSON.parse(JSON.stringify(messages.map(({ partner, ...body }) => body))));
  }

  async hasBacklog() {
    return this.waiting.length > 0;
  }

  hasQueueFor(kind) {
    return this.routes.includes(kind);
  }
}
