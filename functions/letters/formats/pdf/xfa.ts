import type { PDF } from '@libpdf/core';
import { InputError } from '../../../shared/errors.js';
import { isDynamicForm } from '../../../shared/pdf/defects.js';
import { FINDINGS } from '../../phrases/findings.js';

export function refuseDynamicForm(pdf: PDF): void {
  if (isDynamicForm(pdf)) throw new InputError(FINDINGS.xfa);
}
