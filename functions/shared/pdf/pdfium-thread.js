// The thread in which renderer.ts runs PDFium, Chromium's PDF engine. It is JavaScript, so that any Node runs it with
// no build. It answers each PDF with what its pages show, or with nothing, after which it must not be used again.
import { createRequire } from 'node:module';
import { parentPort } from 'node:worker_threads';

/** @import { PageAnswer, PageQuestion, Question, RowsQuestion, TextArea } from './renderer.js' */

const MOST_BYTES = 512 * 1024 ** 2;
const WASM_PAGE_BYTES = 65_536;
const PIXELS_PER_MM = 2;
// The paper of a scanned page is not quite white.
const LIGHTEST_INK = 230;
const LONGEST_TEXT = 4000;
const DOUBLE_BYTES = 8;
const GREY_BITMAP = 1;
const RENDER = { annotations: 0x01, forPrinting: 0x800 };
const TURN_LEFT = 3;

/** @type {typeof import('@embedpdf/pdfium')} */
const { init } = createRequire(import.meta.url)('@embedpdf/pdfium');
// The engine's messages may quote the document, so they are kept from our log.
const pdfium = await init({ print() {}, printErr() {} });
const { malloc, free } = pdfium.pdfium.wasmExports;
/** @type {{ buffer: ArrayBuffer, grow(pages: number): number }} */
const memory = Reflect.get(pdfium.pdfium.wasmExports, 'memory');

// The engine skips an image for which it gets no memory, so a refusal is remembered.
let isOutOfMemory = false;
const grow = memory.grow.bind(memory);
memory.grow = (pages) => {
  isOutOfMemory ||= memory.buffer.byteLength + pages * WASM_PAGE_BYTES > MOST_BYTES;
  if (isOutOfMemory) throw new RangeError('out of memory');
  return grow(pages);
};
pdfium.PDFiumExt_Init();

parentPort?.on('message', (/** @type {Question[]} */ questions) => {
  for (const question of questions) parentPort?.postMessage(answerTo(question));
});

/** @param {Question} question */
function answerTo(question) {
  try {
    const answers = withDocument(question.bytes, (document) =>
      'rows' in question ? inkedRows(document, question.rows) : lookAt(document, question.pages),
    );
    return isOutOfMemory ? undefined : answers;
  } catch {
    return undefined;
  }
}

/** @template T @param {Uint8Array} bytes @param {(document: number) => T} use */
function withDocument(bytes, use) {
  return withMemory(bytes.length, (address) => {
    new Uint8Array(memory.buffer).set(bytes, address);
    const document = opened(pdfium.FPDF_LoadMemDocument(address, bytes.length, ''));
    const result = use(document);
    pdfium.FPDF_CloseDocument(document);
    return result;
  });
}

/** @param {number} document @param {PageQuestion[]} questions @returns {PageAnswer[]} */
function lookAt(document, questions) {
  return questions.map((question, index) => {
    const page = opened(pdfium.FPDF_LoadPage(document, index));
    const inked = question.places.map((boxes) => boxes.some((box) => hasInk(page, question, box)));
    const texts = question.textAreas.map((area) => textIn(page, area));
    pdfium.FPDF_ClosePage(page);
    return { inked, texts };
  });
}

/** @param {number} document @param {RowsQuestion} question */
function inkedRows(document, { page: index, width, height, left, right }) {
  const page = opened(pdfium.FPDF_LoadPage(document, index));
  const across = right - left;
  const rows = withGreys(
    across,
    height,
    (bitmap) => pdfium.FPDF_RenderPageBitmap(bitmap, page, -left, 0, width, height, 0, RENDER.annotations),
    (greys) =>
      Array.from({ length: height }, (_, row) => isInked(greys.subarray(row * across, (row + 1) * across))),
  );
  pdfium.FPDF_ClosePage(page);
  return rows;
}

/** @param {readonly number[]} lengths */
const inPixels = (lengths) => lengths.map((millimetres) => Math.round(millimetres * PIXELS_PER_MM));

/**
 * Only the box is rendered, so the rest of the page, its images included, costs nothing.
 * @param {number} page @param {PageQuestion} question @param {readonly number[]} box
 */
function hasInk(page, { onSheet, isTurned }, box) {
  const [left = 0, top = 0, width = 0, height = 0] = inPixels(box);
  const [pageLeft = 0, pageTop = 0, pageWidth = 0, pageHeight = 0] = inPixels(onSheet);
  if (width * height === 0) return false;
  const [x, y, turn] = [pageLeft - left, pageTop - top, isTurned ? TURN_LEFT : 0];
  const flags = RENDER.annotations | RENDER.forPrinting;
  return withGreys(
    width,
    height,
    (bitmap) => pdfium.FPDF_RenderPageBitmap(bitmap, page, x, y, pageWidth, pageHeight, turn, flags),
    isInked,
  );
}

/**
 * Has `draw` draw on a white bitmap, and `read` look at its pixels.
 * @template T @param {number} width @param {number} height @param {(bitmap: number) => void} draw @param {(greys: Buffer) => T} read
 */
function withGreys(width, height, draw, read) {
  return withMemory(width * height, (address) => {
    // A view of the memory is lost when that grows.
    const pixels = () => Buffer.from(memory.buffer, address, width * height);
    pixels().fill(255);
    const bitmap = opened(pdfium.FPDFBitmap_CreateEx(width, height, GREY_BITMAP, address, width));
    draw(bitmap);
    pdfium.FPDFBitmap_Destroy(bitmap);
    return read(pixels());
  });
}

/** @param {Buffer} greys */
function isInked(greys) {
  // Most places are white, and to compare one with itself, one pixel on, is much quicker than a loop.
  const isEven = greys.subarray(1).equals(greys.subarray(0, -1));
  return (isEven ? greys.subarray(0, 1) : greys).some((grey) => grey < LIGHTEST_INK);
}

/**
 * The characters that begin in an area. PDFium's own function for this runs the lines of a turned page together.
 * @param {number} page @param {TextArea} area
 */
function textIn(page, { within, without }) {
  const characters = opened(pdfium.FPDFText_LoadPage(page));
  const count = pdfium.FPDFText_CountChars(characters);
  let text = '';
  withMemory(2 * DOUBLE_BYTES, (address) => {
    const origin = new Float64Array(memory.buffer, address, 2);
    for (let index = 0; index < count && text.length < LONGEST_TEXT; index++) {
      pdfium.FPDFText_GetCharOrigin(characters, index, address, address + DOUBLE_BYTES);
      if (holds(within, origin) && !(without && holds(without, origin)))
        text += String.fromCodePoint(pdfium.FPDFText_GetUnicode(characters, index));
      else if (!text.endsWith(' ')) text += ' ';
    }
  });
  pdfium.FPDFText_ClosePage(characters);
  return text;
}

/** @param {TextArea['within']} rectangle @param {Float64Array} point */
function holds([left, bottom, right, top], [x = 0, y = 0]) {
  return x >= left && x <= right && y >= bottom && y <= top;
}

/** @template T @param {number} size @param {(address: number) => T} use */
function withMemory(size, use) {
  const address = opened(malloc(size));
  const result = use(address);
  free(address);
  return result;
}

/** @param {number} handle */
function opened(handle) {
  if (!handle) throw new RangeError('the engine cannot open this');
  return handle;
}
