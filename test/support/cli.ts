import { readdirSync, readFileSync } from "node:fs";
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

/** The processes that have this in their environment, which every descendant inherits. */
export function processesMarked(mark) {
  const hasMark = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "utf8").includes(mark);
    } catch {
      return false;
    }
  };
  return readdirSync("/proc").filter((name) => /^\d+$/.test(name) && hasMark(name));
}
