import { execa } from "execa";
import { packageFile } from "../../service/package-file.ts";

/**
 * The command line that runs `surgegate` on the same Node as this process.
 *
 * @example await execa(...surgegateCommand(["ledger", "verify"]));
 */
export function surgegateCommand(args: string[]): [file: string, args: string[]] {
  return [process.execPath, [packageFile("bin/surgegate.js"), ...args]];
}

/** Runs `surgegate` to its end, and returns the JSON that it printed. */
export async function runForJson(args: string[], signal: AbortSignal): Promise<unknown> {
  const { stdout } = await execa(...surgegateCommand(args), { cancelSignal: signal });
  return JSON.parse(stdout);
}
