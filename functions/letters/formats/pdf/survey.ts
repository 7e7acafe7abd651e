// Gathers what the preflight needs to know of a letter's pages.
import { PDF, PdfDict } from '@libpdf/core';
import {
  dictAt,
  drawingsIn,
  entriesOf,
  inherited,
  itemsOf,
  textOf,
  type Value,
  valueAt,
} from '../../../shared/pdf/objects.js';
import { overlapOf, type Rectangle } from '../../../shared/pdf/rectangles.js';
import { lookAtPages, type PageQuestion } from '../../../shared/pdf/renderer.js';
import { contentStream } from '../../../shared/pdf/streams.js';
import type { PrintSettings } from '../../config/print.js';
import { asPath, copyLetterPages } from '../print/letter-pages.js';
import { addressWindow, frankingPlace, margins, widened, withQuietZone } from '../print/places.js';
import { printedAnnotations } from './annotations.js';
import { onPage, type Placement, placementOf } from './geometry.js';
import { hasLayers } from './layers.js';

/** What only a rendered page shows. A place that the settings do not ask about counts as free. */
export interface PageLook {
  hasInkInMargin: boolean;
  hasInkUnderMark: boolean;
  /** These three are looked at on the first page alone. */
  hasInkUnderFranking: boolean;
  windowText: string;
  windowTextIfFranked: string;
}

export interface PageSurvey extends Pick<Placement, 'size' | 'isA4'> {
  fontsNotEmbedded: string[];
  /** Undefined if the page was not rendered, or could not be. */
  look: PageLook | undefined;
}

// Text that sticks out of the address field by this much still shows in the envelope's window.
const WINDOW_LEEWAY_MM = 3;

/** What is known of a PDF before it is rendered. */
export interface Outline {
  pages: (Omit<PageSurvey, 'look'> & { fieldsInWindow: string })[];
  /** The PDF to render, and what to ask of each page. */
  bytes: Buffer;
  questions: PageQuestion[];
}

/** `pdf` is of no use afterwards. */
export async function outlineOf(pdf: PDF, bytes: Buffer, print: PrintSettings): Promise<Outline> {
  const facts = pdf.getPages().map(({ dict }) => ({
    dict,
    placement: placementOf(pdf, dict),
    annotations: printedAnnotations(pdf, dict),
  }));
  const pages = facts.map(({ dict, placement, annotations }) => {
    const appearances = annotations.flatMap(({ appearance }) => appearance?.get('Resources') ?? []);
    const inWindow = annotations.filter(({ rectangle }) => overlapOf(rectangle, windowOn(placement, print)));
    return {
      size: placement.size,
      isA4: placement.isA4,
      fontsNotEmbedded: fontsNotEmbedded(pdf, [inherited(pdf, dict, 'Resources'), ...appearances]),
      fieldsInWindow: inWindow
        .flatMap(({ field, appearance }) => (field && !appearance ? field.lines : []))
        .join('\n'),
    };
  });
  // The renderer has its own ideas of layers and annotations, so it gets such pages as a job would have them.
  const isPlain = !hasLayers(pdf) && facts.every(({ annotations }) => annotations.length === 0);
  const printed = isPlain ? pdf : await flattened(pdf);
  return {
    pages,
    bytes: isPlain
      ? bytes.subarray(bytes.indexOf('%PDF-'))
      : Buffer.from(await printed.save({ compressStreams: false })),
    questions: printed
      .getPages()
      .map(({ dict }, index) => questionOn(placementOf(printed, dict), index === 0, print)),
  };
}

/** No fonts are at hand here, so a field that shows anything is a black box. */
async function flattened(source: PDF): Promise<PDF> {
  const target = PDF.create();
  const pages = await copyLetterPages(source, target, ({ lines, isTicked, border }, place) =>
    isTicked || border.width > 0 || lines.join('').trim() ? `${asPath(place)} f\n` : '',
  );
  for (const { dict, content } of pages)
    dict.set('Contents', target.register(contentStream(Buffer.from(content))));
  return target;
}

export async function surveyPages(
  { pages, bytes, questions }: Outline,
  renderUntil: number,
): Promise<PageSurvey[]> {
  const answers =
    performance.now() < renderUntil ? await lookAtPages(bytes, questions, renderUntil) : undefined;
  return pages.map(({ fieldsInWindow, ...page }, index) => {
    const answer = answers?.[index];
    const [hasInkInMargin = false, hasInkUnderMark = false, hasInkUnderFranking = false] =
      answer?.inked ?? [];
    const [windowText = '', windowTextIfFranked = windowText] =
      answer?.texts.map((text) => `${text}\n${fieldsInWindow}`) ?? [];
    return {
      ...page,
      look: answer && {
        hasInkInMargin,
        hasInkUnderMark,
        hasInkUnderFranking,
        windowText,
        windowTextIfFranked,
      },
    };
  });
}

function windowOn(placement: Placement, print: PrintSettings): Rectangle {
  return onPage(widened(addressWindow(print), WINDOW_LEEWAY_MM), placement);
}

function questionOn(placement: Placement, isFirst: boolean, print: PrintSettings): PageQuestion {
  const { preflight, dataMatrix } = print;
  const checksMarks = preflight.marks !== 'off';
  const checksWindow = isFirst && (preflight.address !== 'off' || preflight.fileNumber !== 'off');
  const franking = isFirst && print.franking ? [frankingPlace(print).whole] : [];
  const within = checksWindow && windowOn(placement, print);
  return {
    onSheet: placement.onSheet,
    isTurned: placement.orientation === 'landscape',
    places: [
      preflight.margin !== 'off' ? margins(preflight.marginWidth) : [],
      checksMarks && dataMatrix.enabled ? [withQuietZone(dataMatrix)] : [],
      checksMarks ? franking : [],
    ],
    textAreas: within
      ? [{ within }, ...franking.map((box) => ({ within, without: onPage(box, placement) }))]
      : [],
  };
}

function fontsNotEmbedded(pdf: PDF, start: Value[]): string[] {
  const names = new Set<string>();
  const allResources = new Set(start.map((resources) => dictAt(pdf, resources)));
  for (const resources of allResources) {
    for (const drawing of drawingsIn(pdf, resources)) allResources.add(dictAt(pdf, drawing, 'Resources'));
    for (const [key, font] of entriesOf(pdf, dictAt(pdf, resources, 'Font'))) {
      // The glyphs of a Type 3 font are drawings, and always in the PDF.
      if (!(font instanceof PdfDict) || font.has('CharProcs')) continue;
      const [base = font] = itemsOf(pdf, font.get('DescendantFonts'));
      const files = ['FontFile', 'FontFile2', 'FontFile3'];
      if (!files.some((file) => valueAt(pdf, base, 'FontDescriptor', file)))
        names.add(textOf(valueAt(pdf, font, 'BaseFont')) ?? key);
    }
  }
  return [...names];
}
