/** The thread that renders PDFs is not bundled, and finds these as it does in an installed package. */
export const RENDERER_FILES = {
  'pdfium-thread.mjs': '#pdfium-thread',
  'node_modules/@embedpdf/pdfium/index.js': '@embedpdf/pdfium',
  'node_modules/@embedpdf/pdfium/pdfium.wasm': '@embedpdf/pdfium/pdfium.wasm',
};
