import { readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { packageFile } from "../../service/package-file.ts";

/** Runs the command as a user does. It does not reject on a failure. */
export function surgegate(args, options = {}) {
  const bin = packageFile("bin/surgegate.js");
  return execa(process.execPath, [bin, ...args], { reject: false, ...options });
}

/** Waits for the line that `up --json` prints. The stack is stopped when the test ends. */
export async function whenUp(subprocess) {
  onTestFinished(async () => {
    subprocess.kill("SIGTERM");
    await subprocess;
  });
  const printed = new Promise((resolve) => subprocess.stdout.once("data", resolve));
  const failed = subprocess.then(({ stderr }) => Promise.reject(new Error(`up ended: ${stderr}`)));
  return JSON.parse(String(await Promise.race([printed, failed])));
}

/**
 * The names of the processes that work in a folder or below it, as all descendants of a command run
 * there do. An environment variable would not find Redis, whose process title overwrites /proc's
 * copy of its environment.
 */
export function processesIn(folder) {
  const prefix = `${realpathSync(folder)}/`;
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => {
    try {
      const isInside = `${readlinkSync(`/proc/${pid}/cwd`)}/`.startsWith(prefix);
      return isInside ? [readFileSync(`/proc/${pid}/comm`, "utf8").trim()] : [];
    } catch {
      // The process has just ended, or belongs to another user.
      return [];
    }
  });
}
