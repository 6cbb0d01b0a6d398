import { packageFile } from "../../service/package-file.ts";
import { type Child, type ChildOptions, startChild } from "../programs/child.ts";

export interface ServeOptions extends Pick<ChildOptions, "signal" | "onLine"> {
  name: string;
  port: number;
  args: string[];
  secrets: Record<string, string>;
}

/** Runs `surgegate serve NAME` as a deployment would, and waits until it listens. */
export function startServe({
  name,
  port,
  args,
  secrets,
  ...options
}: ServeOptions): Promise<Child> {
  // A secret's file would win over the value that we pass.
  const noFiles = Object.keys(secrets).map((secret) => [`${secret}_FILE`, ""]);
  let isListening = false;
  return startChild({
    name,
    file: process.execPath,
    args: [packageFile("bin/surgegate.js"), "serve", name, "--port", String(port), ...args],
    env: { ...secrets, ...Object.fromEntries(noFiles) },
    signal: options.signal,
    isReady: () => Promise.resolve(isListening),
    onLine: (line) => {
      isListening ||= line === `${name} is listening on http://127.0.0.1:${port}`;
      options.onLine?.(line);
    },
  });
}
