import { SurgegateError } from "../../contracts/errors.ts";

/** Why a file, or one value in it, cannot be read. The reader's caller adds the file's name. */
export class ReadError extends Error {
  readonly line: number | undefined;

  constructor(cause: string, line?: number) {
    super(cause);
    this.line = line;
  }
}

/** Runs `read`, and adds this line number to a `ReadError` that has none. */
export function atLine<Value>(line: number, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (error instanceof ReadError) throw new ReadError(error.message, error.line ?? line);
    throw error;
  }
}

/** Formats an error as `file:line: cause`. */
export function withLocation(file: string, { line, message }: ReadError): string {
  return `${file}${line === undefined ? "" : `:${line}`}: ${message}`;
}

export function refusedFile(file: string, causes: readonly ReadError[]): SurgegateError {
  return new SurgegateError("refused_file", causes.map((it) => withLocation(file, it)).join("\n"));
}

/** A value from a file, short enough for a message. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/**
 * Converts the operating system's error about this file to a `ReadError`, and rethrows any other.
 */
export function asReadError(error: unknown, path: string): ReadError {
  if (error instanceof ReadError) return error;
  const { code, path: failed } = error as NodeJS.ErrnoException;
  const causes: Record<string, string> = {
    ENOENT: "there is no such file",
    EACCES: "permission to read it is denied",
  };
  if (code === "EISDIR") return new ReadError("this is a folder, not a file");
  if (code === undefined || failed?.startsWith(path) !== true) throw error;
  return new ReadError(causes[code] ?? `the system cannot open it (${code})`);
}
