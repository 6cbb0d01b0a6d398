import { type Child, type ChildOptions, startChild } from "../programs/child.ts";
import { surgegateCommand } from "../programs/surgegate.ts";

export interface ServeOptions extends Pick<ChildOptions, "signal" | "onLine" | "env"> {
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
  const [file, allArgs] = surgegateCommand(["serve", name, "--port", String(port), ...args]);
  return startChild({
    ...options,
    name,
    file,
    args: allArgs,
    env: { ...options.env, ...secrets, ...Object.fromEntries(noFiles) },
    isReady: { prints: `${name} is listening on http://127.0.0.1:${port}` },
  });
}
