import { join } from "node:path";
import { execa } from "execa";
import { packageFile } from "../../service/package-file.ts";

/**
 * The command line that runs `surgegate` on the same Node as this process. `folder` is that of
 * another installed release, to run in place of this one.
 *
 * @example await execa(...surgegateCommand(["ledger", "verify"]));
 */
export function surgegateCommand(
  args: string[],
  folder = packageFile("."),
): [file: string, args: string[]] {
  return [process.execPath, [join(folder, "bin/surgegate.js"), ...args]];
}

/** Runs `surgegate` to its end, and returns the JSON that it printed. */
export async function runForJson(args: string[], signal: AbortSignal): Promise<unknown> {
  const { stdout } = await execa(...surgegateCommand(args), { cancelSignal: signal });
  return JSON.parse(stdout);
}
