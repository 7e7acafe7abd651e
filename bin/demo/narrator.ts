import { print } from '../cli/output.js';

/** Prints one tour's lines. The tours run side by side, so each one's lines are held back until those before it are out. */
export class Narrator {
  private shown: Promise<unknown>;
  private endFirstWait = (): void => undefined;
  /** Resolves when the tour has its first result, or has ended. */
  readonly firstResult = new Promise<void>((resolve) => (this.endFirstWait = resolve));

  /** `turn` resolves when this narrator may begin. */
  constructor(turn: Promise<unknown> = Promise.resolve()) {
    this.shown = turn;
  }

  /** Runs something that prints, in its turn. */
  show(act: () => unknown): void {
    this.shown = this.shown.then(act);
    // A failure is thrown by `tell`, and must not end the process before that.
    this.shown.catch(() => undefined);
  }

  print(...lines: string[]): void {
    this.show(() => print(...lines));
  }

  /** Waits for `work`, and says for what, unless the wait is over before the reader gets to it. */
  wait<T>(what: string, work: Promise<T>): Promise<T> {
    let isOver = false;
    this.show(() => isOver || print(`  … waiting for ${what}`));
    return work.finally(() => {
      isOver = true;
      this.endFirstWait();
    });
  }

  /** Plays a tour, and resolves once all its lines are out. */
  async tell(tour: (narrator: Narrator) => Promise<unknown>): Promise<void> {
    await tour(this).finally(this.endFirstWait);
    await this.shown;
  }
}
