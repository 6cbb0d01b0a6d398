import { targetsSchema } from "../../contracts/config/targets.ts";
import { readSignal } from "../signals/prometheus.ts";

/** Reads a signal, written as in the config, from the server at `url`. */
export function readAt(url, signal, credentials = {}) {
  const written = { name: "load", prometheus: url, limit: 0.65, ...signal };
  const [parsed] = targetsSchema.parse({ signals: [written] }).signals;
  return readSignal(parsed, { ...credentials, signal: new AbortController().signal });
}
