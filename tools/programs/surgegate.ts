import { execa } from "execa";
import { packageFile } from "../../service/package-file.ts";

/**
 * Our own command, on the Node that runs this process.
 *
 * @example await execa(...surgegateCommand(["ledger", "verify"]));
 */
export function surgegateCommand(args: string[]): [file: string, args: string[]] {
  return [process.execPath, [packageFile("bin/surgegate.js"), ...args]];
}

/** Runs it to its end, and gives the JSON that it printed. */
export async function runForJson(args: string[], signal: AbortSignal): Promise<unknown> {
  const { stdout } = await execa(...surgegateCommand(args), { cancelSignal: signal });
  return JSON.parse(stdout);
}
