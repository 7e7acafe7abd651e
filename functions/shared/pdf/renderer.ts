// Has PDFium look at pages, in a thread of its own. A small PDF can ask for any amount of time and memory, as with
// forms that draw each other many times over, and only a thread can be ended.
import { EventEmitter, once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { SECOND } from '../time.js';
import type { Rectangle } from './rectangles.js';

type Box = readonly [left: number, top: number, width: number, height: number];

export interface PageQuestion {
  /** Where the page lies on its sheet, and whether it is turned to the left for that. */
  onSheet: Box;
  isTurned: boolean;
  /** The places on the sheet, each of any number of boxes, of which it is asked whether they have ink. */
  places: Box[][];
  textAreas: TextArea[];
}

/** A part of a page whose text is asked for. */
export interface TextArea {
  within: Rectangle;
  without?: Rectangle;
}

export interface PageAnswer {
  inked: boolean[];
  texts: string[];
}

/** Asks which rows of a page have ink between two columns, when the page is shown at a size. All is in pixels. */
export interface RowsQuestion {
  page: number;
  width: number;
  height: number;
  left: number;
  right: number;
}

export type Question = { bytes: Uint8Array } & ({ pages: PageQuestion[] } | { rows: RowsQuestion });

const TIME_FOR_A_PDF = 30 * SECOND;
// Waking the thread takes about as long as a plain letter does there, so PDFs are sent to it several at a time.
const SENT_AT_ONCE = 16;
const MOST_WAITING = { pdfs: 4 * SENT_AT_ONCE, bytes: 64 * 1024 ** 2 };

interface Turn {
  question: Question;
  /** If its turn comes after this time, by `performance.now()`, it is not rendered. */
  latestStart: number;
  resolve(answers: unknown): void;
  reject(error: unknown): void;
}

/** PDFs take turns, so that each has its own time. The thread has the first `sent`, and is working on the first. */
const turns: Turn[] = [];
let sent = 0;
let thread: Worker | undefined;
let timer: NodeJS.Timeout | undefined;
const progress = new EventEmitter();

/** Undefined if the PDF cannot be rendered within the limits. */
export function lookAtPages(
  bytes: Buffer,
  pages: PageQuestion[],
  latestStart: number,
): Promise<PageAnswer[] | undefined> {
  return inTurn({ bytes, pages }, latestStart);
}

/** For each row from the top, whether it has ink. Undefined if the page cannot be rendered within the limits. */
export function inkedRows(bytes: Buffer, rows: RowsQuestion): Promise<boolean[] | undefined> {
  return inTurn({ bytes, rows }, Infinity);
}

/** Has the thread load PDFium now, while this one is busy with something else. */
export function startRenderer(): void {
  thread ??= startThread();
}

/** Waits until few enough PDFs are held in memory for their turn. */
export async function roomForAPdf(): Promise<void> {
  const waitingBytes = (): number => turns.reduce((sum, { question }) => sum + question.bytes.length, 0);
  while (turns.length >= MOST_WAITING.pdfs || (turns.length > 1 && waitingBytes() > MOST_WAITING.bytes))
    await once(progress, 'turn');
}

function inTurn<Answers>(question: Question, latestStart: number): Promise<Answers | undefined> {
  return new Promise((resolve, reject) => {
    const unsent = turns.push({ question, latestStart, resolve, reject }) - sent;
    if (unsent >= SENT_AT_ONCE) send();
    else if (unsent === 1) setImmediate(send);
  });
}

function send(): void {
  while (sent === 0 && isLate(turns[0])) endTurn()?.resolve(undefined);
  if (sent === turns.length) return;
  thread ??= startThread();
  thread.postMessage(turns.slice(sent).map(({ question }) => question));
  // The timer also keeps the process alive, which an idle thread does not.
  timer ??= timeLimit();
  sent = turns.length;
}

const isLate = (turn: Turn | undefined): boolean =>
  turn !== undefined && performance.now() > turn.latestStart;

function startThread(): Worker {
  const started = new Worker(createRequire(import.meta.url).resolve('#pdfium-thread'), { execArgv: [] });
  started.on('message', (answers) => thread === started && answered(answers));
  started.on('error', (error) => {
    if (thread !== started) return;
    endTurn()?.reject(error);
    replaceThread();
  });
  started.unref();
  return started;
}

function timeLimit(): NodeJS.Timeout {
  const [turn] = turns;
  // While this thread was busy, the answer may have come. Messages are taken before an immediate runs.
  return setTimeout(() => setImmediate(() => turn === turns[0] && answered(undefined)), TIME_FOR_A_PDF);
}

function answered(answers: unknown): void {
  endTurn()?.resolve(answers);
  sent -= 1;
  if (!answers || (sent > 0 && isLate(turns[0]))) replaceThread();
  else if (sent > 0) timer = timeLimit();
}

function endTurn(): Turn | undefined {
  clearTimeout(timer);
  timer = undefined;
  progress.emit('turn');
  return turns.shift();
}

/** A thread that has failed may be in any state. The PDFs that it still had go to a new one. */
function replaceThread(): void {
  void thread?.terminate();
  thread = undefined;
  sent = 0;
  send();
}
