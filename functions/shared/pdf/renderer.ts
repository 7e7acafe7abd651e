// Has PDFium look at pages, in a thread of its own. A small PDF can ask for any amount of time and memory, as with
// forms that draw each other many times over, and only a thread can be ended.
import { once } from 'node:events';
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

let thread: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Undefined if the PDF cannot be rendered within the limits. */
export function lookAtPages(bytes: Buffer, pages: PageQuestion[]): Promise<PageAnswer[] | undefined> {
  return inTurn({ bytes, pages });
}

/** For each row from the top, whether it has ink. Undefined if the page cannot be rendered within the limits. */
export function inkedRows(bytes: Buffer, rows: RowsQuestion): Promise<boolean[] | undefined> {
  return inTurn({ bytes, rows });
}

/** PDFs take turns, so that each has its own time. */
function inTurn<Answers>(question: Question): Promise<Answers | undefined> {
  const turn = queue.then(() => ask<Answers>(question));
  queue = turn.catch(() => undefined);
  return turn;
}

async function ask<Answers>(question: Question): Promise<Answers | undefined> {
  thread ??= new Worker(createRequire(import.meta.url).resolve('#pdfium-thread'), { execArgv: [] });
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), TIME_FOR_A_PDF);
  let answers: Answers | undefined;
  try {
    thread.postMessage(question);
    [answers] = await once(thread, 'message', { signal: limit.signal });
  } catch (error) {
    if (!limit.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
    // An idle thread does not keep the process alive, and one that has failed may be in any state.
    thread.unref();
    if (!answers) {
      void thread.terminate();
      thread = undefined;
    }
  }
  return answers;
}
