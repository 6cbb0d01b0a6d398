import type { RoomStatus } from "../../contracts/messages/admitter.ts";
import type { WorkerHost } from "../installation.ts";
import type { ServiceState, InstallationState } from "./read-state.ts";

export interface PartVersion {
  /** The name of a service, or of the Worker or an Envoy. `status --json` prints these fields. */
  tier: string;
  /** The config version that the part runs, or null when it does not answer. */
  inForce: string | null;
  /** Null when it cannot be worked out here, and so was not compared. */
  wanted: string | null;
  /** What the operator must do for the part to run the config file, or null when it already does. */
  action: string | null;
}

const NO_ANSWER = "it does not answer: see surgegate doctor";
const RESTART_UP = "redeploy: stop surgegate up, and start it again";
const REDEPLOY_ENVOY = "redeploy: run surgegate render, then give Envoy the new config";

const REDEPLOY: Record<WorkerHost, { worker: string; envoy: string }> = {
  up: { worker: RESTART_UP, envoy: RESTART_UP },
  serve: { worker: "redeploy: restart surgegate serve edge", envoy: REDEPLOY_ENVOY },
  cloudflare: {
    worker: "redeploy: run surgegate render, then wrangler deploy",
    envoy: REDEPLOY_ENVOY,
  },
};

function serviceAction({ value, failure }: ServiceState, wanted: string): string | null {
  if (value === undefined) return failure;
  if (value.configRejected) return "fix its config file, which it rejects: see surgegate validate";
  if (value.configVersion !== wanted) return "give it this file, which it will reload by itself";
  return value.needsRestart.length > 0 ? `restart, for ${value.needsRestart.join(" and ")}` : null;
}

/** The Worker and Envoy do not reload the config file, so another version needs a deploy. */
function deployedVersion(
  tier: string,
  inForce: string | null,
  wanted: string | null,
  fix: string,
): PartVersion {
  if (inForce === null) return { tier, inForce, wanted, action: NO_ANSWER };
  return { tier, inForce, wanted, action: wanted === null || inForce === wanted ? null : fix };
}

function workerVersionOf(
  { name, worker }: RoomStatus,
  wanted: string | null,
  fix: string,
): PartVersion {
  const inForce = worker?.configVersion ?? null;
  const version = deployedVersion(`worker (${name})`, inForce, wanted, fix);
  if (version.action !== null || !worker?.settingsProblem) return version;
  return { ...version, action: `it has not taken the live settings: ${worker.settingsProblem}` };
}

/** Compares the config version that each part runs with that of the config file. */
export function partVersions(state: InstallationState): PartVersion[] {
  const { wanted, services, admitter } = state;
  const redeploy = REDEPLOY[state.workerHost];
  const { rooms = [], fleet = [] } = admitter?.value ?? {};
  return [
    ...services.map((service) => ({
      tier: service.name,
      inForce: service.value?.configVersion ?? null,
      wanted: wanted.services,
      action: serviceAction(service, wanted.services),
    })),
    ...rooms.map((room) => workerVersionOf(room, wanted.worker, redeploy.worker)),
    ...fleet
      .filter((envoy) => envoy.reporting)
      .map(({ instance, configVersion }) =>
        deployedVersion(`envoy (${instance})`, configVersion, wanted.filter, redeploy.envoy),
      ),
  ];
}
