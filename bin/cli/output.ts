import { PoststelleError } from '../../functions/shared/errors.js';
import { printable } from '../../functions/shared/text.js';

/** The command line is wrong. The CLI ends with exit code 2 for this error, and with 1 for any other. */
export class UsageError extends PoststelleError {
  override readonly name = 'UsageError';
}

export interface JsonOption {
  json?: boolean;
}

export function print(...lines: string[]): void {
  if (lines.length > 0) console.log(lines.map(printable).join('\n'));
}

/** Prints a command's result: `value` as JSON with `--json`, and otherwise `lines`. */
export function report(options: JsonOption, value: unknown, lines: string[]): void {
  if (options.json) console.log(JSON.stringify(value, null, 2));
  else if (lines.length > 0) console.log(lines.map(printable).join('\n'));
}

export function progress(doing: string): void {
  if (process.stderr.isTTY) console.error(`${doing} …`);
}

export function columns(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, index) => Math.max(...rows.map((row) => row[index]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
