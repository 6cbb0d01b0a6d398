// What `status` and `doctor` read from a live installation. Nothing here changes it.
import { messageOf } from "../../contracts/errors.ts";
import { type AdmitterStatus, statusSchema } from "../../contracts/messages/admitter.ts";
import { type Readiness, readinessSchema } from "../../contracts/messages/readiness.ts";
import type { Installation, ServiceName, WorkerHost } from "../installation.ts";
import { filterVersion } from "../../render/envoy/settings.ts";
import { PageFilesError } from "../../render/page-files.ts";
import { workerVersion } from "../../render/worker.ts";

/** A value, or the message of the error that kept it from being read. */
export type ReadResult<Value> =
  { value: Value; failure?: never } | { value?: never; failure: string };

export function tryRead<Value>(reading: Promise<Value>): Promise<ReadResult<Value>> {
  return reading.then(
    (value) => ({ value }),
    (error: unknown) => ({ failure: messageOf(error) }),
  );
}

export type ServiceState = { name: ServiceName } & ReadResult<Readiness & { clockSkewMs: number }>;

export interface InstallationState {
  workerHost: WorkerHost;
  /**
   * The config version that each part would report if it ran the config file as it is now. The
   * Worker's covers its logos and templates, so it is null where those files cannot be read.
   */
  wanted: { services: string; worker: string | null; filter: string };
  /** The services that have an address in the config. */
  services: ServiceState[];
  /** Undefined when the config has no admitter. */
  admitter?: ReadResult<AdmitterStatus>;
}

const SERVICES: ServiceName[] = ["admitter", "sidecar", "ledger", "reconcile"];

/** A service's container is given the config, and often not the files that only the Worker needs. */
function nullWithoutPageFiles(error: unknown): null {
  if (error instanceof PageFilesError) return null;
  throw error;
}

export async function readState(installation: Installation): Promise<InstallationState> {
  const { workerHost, loaded, call } = installation;
  async function read(name: ServiceName): Promise<NonNullable<ServiceState["value"]>> {
    const sentMs = Date.now();
    const readiness = await call(name, "/readyz", readinessSchema);
    // The service read its clock at some moment of the call, so a time within the call is no skew.
    const duringCallMs = Math.min(Math.max(readiness.nowMs, sentMs), Date.now());
    return { ...readiness, clockSkewMs: readiness.nowMs - duringCallMs };
  }

  const configured = SERVICES.filter((name) => loaded.config[name]?.url !== undefined);
  // If no service has an address, this call throws the error that says how to set one.
  if (configured.length === 0) await read("admitter");
  const [worker, services, admitter] = await Promise.all([
    workerVersion(loaded).catch(nullWithoutPageFiles),
    Promise.all(configured.map(async (name) => ({ name, ...(await tryRead(read(name))) }))),
    loaded.config.admitter && tryRead(call("admitter", "/v1/status", statusSchema)),
  ]);
  const wanted = { services: loaded.version, worker, filter: filterVersion(loaded) };
  return { workerHost, wanted, services, admitter };
}
