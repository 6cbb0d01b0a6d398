// What `status` and `doctor` read from a live installation. Nothing here changes it.
import { messageOf } from "../../contracts/errors.ts";
import { type AdmitterStatus, statusSchema } from "../../contracts/messages/admitter.ts";
import { type Readiness, readinessSchema } from "../../contracts/messages/readiness.ts";
import type { Installation, ServiceName } from "../installation.ts";
import { filterVersion } from "../../render/envoy/settings.ts";
import { workerVersion } from "../../render/worker.ts";

export type Reading<Value> = { value: Value; failure?: never } | { value?: never; failure: string };

export function attempt<Value>(reading: Promise<Value>): Promise<Reading<Value>> {
  return reading.then(
    (value) => ({ value }),
    (error: unknown) => ({ failure: messageOf(error) }),
  );
}

export type ServiceReading = { name: ServiceName } & Reading<Readiness & { clockSkewMs: number }>;

export interface Survey {
  /** The versions that the config file, as it stands, would give each tier. */
  wanted: { services: string; worker: string; filter: string };
  /** Those that the config gives an address. */
  services: ServiceReading[];
  /** Absent when there is no admitter. */
  admitter?: Reading<AdmitterStatus>;
}

const SERVICES: ServiceName[] = ["admitter", "sidecar", "ledger", "reconcile"];

export async function survey({ loaded, call }: Installation): Promise<Survey> {
  async function read(name: ServiceName): Promise<NonNullable<ServiceReading["value"]>> {
    const sentMs = Date.now();
    const readiness = await call(name, "/readyz", readinessSchema);
    // Its clock was read at some time during the call, so only what lies outside that is skew.
    const duringCallMs = Math.min(Math.max(readiness.nowMs, sentMs), Date.now());
    return { ...readiness, clockSkewMs: readiness.nowMs - duringCallMs };
  }

  const named = SERVICES.filter((name) => loaded.config[name]?.url !== undefined);
  // With no address at all, asking the admitter gives the message that says how to set one.
  if (named.length === 0) await read("admitter");
  const [worker, services, admitter] = await Promise.all([
    workerVersion(loaded),
    Promise.all(named.map(async (name) => ({ name, ...(await attempt(read(name))) }))),
    loaded.config.admitter && attempt(call("admitter", "/v1/status", statusSchema)),
  ]);
  const wanted = { services: loaded.version, worker, filter: filterVersion(loaded) };
  return { wanted, services, admitter };
}
