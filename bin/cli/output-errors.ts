/** Ends the process if its output cannot be written. A reader that closes the pipe early, as `head` does, is not a failure. */
export function exitOnOutputError(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit();
    console.error(`the output cannot be written: ${error.message}`);
    process.exit(1);
  });
}
