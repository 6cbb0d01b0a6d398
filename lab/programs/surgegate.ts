import { packageFile } from "../../service/package-file.ts";

/**
 * Our own command, on the Node that runs this process.
 *
 * @example await execa(...surgegateCommand(["ledger", "verify"]));
 */
export function surgegateCommand(args: string[]): [file: string, args: string[]] {
  return [process.execPath, [packageFile("bin/surgegate.js"), ...args]];
}
