import { inEnglish, joined, type Phrase, type Text } from '../../shared/phrases/phrase.js';
import { excerptOf, phraseOf } from '../../shared/phrases/stored.js';
import { excerpt } from '../../shared/text.js';
import { SECOND } from '../../shared/time.js';
import type { Services } from '../../shared/work/services.js';
import { type Counts, NO_COUNTS } from '../model.js';
import { EVENTS } from '../phrases/events.js';
import { MAILS } from '../phrases/mails.js';
import type { Level, Remark } from '../rules/remark.js';
import { LOGS_PREFIX, reportToMonitoring } from './monitoring.js';

export interface RunResult {
  at: string;
  level: Level | 'fine';
  summary: string;
  phrase?: Phrase | undefined;
  /** The key of its `.LOG`, or empty if it has none. */
  log: string;
}

export function describeCounts({ entries, updated, activeOnly }: Counts): Text {
  return EVENTS.counts({ entries, updated, activeOnly });
}

export function describeFaults({ warnings, errors }: Counts): Text {
  return EVENTS.faults({ warnings, errors });
}

export function logKey(folder: string, name: string): string {
  return `${LOGS_PREFIX}${folder}/${name.replace(/\.LDIF$/, '')}.LOG`;
}

/** A cause without file names and numbers, so that the same trouble with another file is not mailed again that day. */
function genericCause(cause: string): string {
  return cause.replace(/\S+\.LDIF|\d+/gi, '');
}

/**
 * Appendix B: one run's record. Its `.LOG` names entries, and so is private. The overview log is the process's
 * own log, and gets only starts and summaries, as monitoring does.
 */
export class RunLog {
  readonly counts: Counts;
  private readonly causes: Text[] = [];
  private lines: string[] = [];
  private file: { name: string; key: string } | undefined;

  constructor(
    private readonly services: Services,
    /** The name of the run in logs and mails, such as "export bayern-people". */
    private readonly process: Text,
    counts = NO_COUNTS,
    readonly startedAt = services.now(),
  ) {
    this.counts = { ...counts };
  }

  /** Names the run's `.LOG` file. Unless this is called, none is written. */
  belongsTo(folder: string, name: string): this {
    this.file = { name, key: logKey(folder, name) };
    return this;
  }

  note(text: string): void {
    this.write('NOTE', text);
  }

  /** Writes to the `.LOG` and also to the overview log, so the text must hold no personal data. */
  announce(text: string): void {
    this.note(text);
    this.services.log.info(`${this.process}: ${text}`, { file: this.file?.name });
  }

  remark({ level, message, phrase }: Remark, place?: { line?: number; dn: string }): void {
    if (level === 'warning') this.counts.warnings++;
    else if (level === 'error') this.counts.errors++;
    if (level === 'severe') this.causes.push(EVENTS.severe({ cause: phrase ?? message }));
    else if (!place) this.causes.push(phrase ?? message);
    const where = place && ` (${place.line ? `line ${place.line}, ` : ''}${place.dn})`;
    this.write(level.toUpperCase(), message + (where ?? ''));
  }

  private write(label: string, text: string): void {
    this.lines.push(`${this.services.now().toISOString()} ${label} ${excerpt(text, 2000)}\n`);
  }

  /** Appends what is new to the `.LOG`. */
  async save(): Promise<void> {
    const { privateBucket } = this.services;
    if (!this.file || this.lines.length === 0) return;
    const { key } = this.file;
    const fresh = Buffer.from(this.lines.join(''));
    const [earlier] = await privateBucket.list(key);
    async function* whole(): AsyncIterable<Uint8Array> {
      if (earlier) yield* privateBucket.read(key);
      yield fresh;
    }
    await privateBucket.write(key, whole());
    this.lines = [];
  }

  /** B.2: writes the run's summary to the `.LOG` and the overview log, and mails it to monitoring if there were remarks. */
  async finish(about: string, topic: string, result: Text): Promise<RunResult> {
    const { log, now } = this.services;
    const { warnings, errors } = this.counts;
    const causes = this.causes.map(inEnglish);
    const isSevere = causes.some((cause) => cause.startsWith('severe:'));
    const level = isSevere ? 'severe' : errors > 0 ? 'error' : warnings > 0 ? 'warning' : 'fine';
    const seconds = Math.round((+now() - +this.startedAt) / SECOND);
    const tally = [result, describeFaults(this.counts), `${seconds} s`];
    const text = excerptOf(joined([...tally, ...this.causes], '; '), 1000);
    const summary = inEnglish(text);
    const name = this.file ? ` ${this.file.name}` : '';

    this.note(`end: ${summary}`);
    await this.save();
    log[isSevere ? 'warn' : 'info'](`${this.process}: end: ${summary}`, {
      file: this.file?.name,
      outcome: level,
    });
    const at = now().toISOString();
    if (level !== 'fine') {
      await reportToMonitoring(this.services, {
        topic: [inEnglish(this.process), topic, level, ...new Set(causes.map(genericCause))].join('\n'),
        about,
        subject: MAILS.runSubject({ process: this.process, file: name, level: MAILS[level] }),
        text: MAILS.run({
          at,
          process: this.process,
          file: name,
          level: MAILS[level],
          summary: text,
          log: this.file ? MAILS.log({ key: this.file.key }) : '',
        }),
      });
    }
    return { at, level, summary, phrase: phraseOf(text), log: this.file?.key ?? '' };
  }
}
