import { type Child, type ChildOptions, startChild } from "../programs/child.ts";
import { surgegateCommand } from "../programs/surgegate.ts";

export interface ServeOptions extends Pick<ChildOptions, "signal" | "onLine"> {
  name: string;
  port: number;
  args: string[];
  secrets: Record<string, string>;
  /** The folder of the installed release to run. Default: this one. */
  release?: string;
}

/** Runs `surgegate serve NAME` as a deployment would, and waits until it listens. */
export function startServe({
  name,
  port,
  args,
  secrets,
  release,
  ...options
}: ServeOptions): Promise<Child> {
  // An inherited NAME_FILE variable would override the secret that is passed here, so it is emptied.
  const noFiles = Object.keys(secrets).map((secret) => [`${secret}_FILE`, ""]);
  const [file, allArgs] = surgegateCommand(
    ["serve", name, "--port", String(port), ...args],
    release,
  );
  return startChild({
    ...options,
    name,
    file,
    args: allArgs,
    env: { ...Object.fromEntries(noFiles), ...secrets },
    isReady: { prints: `${name} is listening on http://127.0.0.1:${port}` },
  });
}
