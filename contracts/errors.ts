/** A fault that a person can act on: the message names the cause, and the fix where one is known. */
export class SurgegateError extends Error {
  override readonly name = "SurgegateError";
  /** Stable, in snake_case, for programs to switch on. */
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Guards against our own bugs. Bad input gets a refusal instead. */
export function invariant(condition: boolean, message: string): asserts condition {
  if (!condition) throw new Error(`invariant broken: ${message}`);
}

/** The text of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
