import { logError } from "./host/host";

/** Replaces the compiler's `abort`, which Envoy lacks. Only a bug in the filter calls it. */
export function onAbort(
  message: string | null,
  file: string | null,
  line: u32,
  _column: u32,
): void {
  const what = message === null ? "a failed check" : message;
  logError(`${what} at ${file === null ? "?" : file}:${line}`);
  unreachable();
}
