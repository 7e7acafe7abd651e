import { beginExamination } from '../../functions/letters/formats/pdf/examine.js';

export const examinePdf = async (bytes, preflight?) => (await beginExamination(bytes, preflight)).facts;
