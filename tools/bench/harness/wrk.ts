import { execa } from "execa";
import { SurgegateError } from "../../../contracts/errors.ts";
import { onPath } from "../../programs/find.ts";

export interface WrkOptions {
  url: string;
  connections: number;
  seconds: number;
  headers?: Record<string, string>;
  /** The path of a wrk Lua script, for a method, a body or requests that vary. */
  script?: string;
}

export interface WrkResult {
  requests: number;
  perSecond: number;
  /** Responses of 400 and over, and socket errors. A run that has any is not a valid measurement. */
  failures: number;
}

/** Drives a loopback URL as fast as it answers. */
export async function wrk(options: WrkOptions): Promise<WrkResult> {
  const { url, connections, seconds, headers = {}, script } = options;
  if (onPath("wrk") === undefined) {
    const advice = 'the benchmarks need wrk: "apt install wrk" or "brew install wrk"';
    throw new SurgegateError("program_missing", advice);
  }
  const { stdout } = await execa("wrk", [
    ...`--threads 1 --connections ${connections} --duration ${seconds}s --timeout 10s`.split(" "),
    ...Object.entries(headers).flatMap(([name, value]) => ["--header", `${name}: ${value}`]),
    ...(script === undefined ? [] : ["--script", script]),
    url,
  ]);
  const sum = (pattern: RegExp): number =>
    (pattern.exec(stdout)?.slice(1) ?? []).reduce((total, text) => total + Number(text), 0);
  const socketErrors = sum(/connect (\d+), read (\d+), write (\d+), timeout (\d+)/);
  return {
    requests: sum(/(\d+) requests in/),
    perSecond: sum(/Requests\/sec:\s+([\d.]+)/),
    failures: sum(/Non-2xx or 3xx responses: (\d+)/) + socketErrors,
  };
}
