import type { Plan } from '../plan.js';
import type { Progress } from '../run.js';
import type { Running } from '../running.js';

export type OnWrite = (table: string) => void;

/** All that differs between the two emulators. */
export interface Emulator {
  hasSftp: boolean;
  install(progress: Progress): Promise<void>;
  /** Starts the emulator, and whatever brings its mail into the mail folder. `onWrite` gets the name of each table that is written to. */
  start(plan: Plan, onWrite?: OnWrite): Running;
}
