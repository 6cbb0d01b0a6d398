import type { ServiceReading, Survey } from "./survey.ts";

export interface TierVersion {
  tier: string;
  /** Null when the tier does not answer. */
  inForce: string | null;
  wanted: string;
  /** What brings the tier up to the file. Null when nothing is needed. */
  action: string | null;
}

const NO_ANSWER = "it does not answer: see surgegate doctor";
const REDEPLOY_WORKER = "redeploy: run surgegate render, then wrangler deploy";
const REDEPLOY_ENVOY = "redeploy: run surgegate render, then give Envoy the new config";

function serviceAction({ value, failure }: ServiceReading, wanted: string): string | null {
  if (value === undefined) return failure;
  if (value.configRejected) return "mend its config file, which it rejects: see surgegate validate";
  if (value.configVersion !== wanted) return "give it this file, which it will reload by itself";
  return value.needsRestart.length > 0 ? `restart, for ${value.needsRestart.join(" and ")}` : null;
}

function deployed(tier: string, inForce: string | null, wanted: string, fix: string): TierVersion {
  if (inForce === null) return { tier, inForce, wanted, action: NO_ANSWER };
  return { tier, inForce, wanted, action: inForce === wanted ? null : fix };
}

/** The config in force in each tier, against the file. */
export function tierVersions({ wanted, services, admitter }: Survey): TierVersion[] {
  const { rooms = [], fleet = [] } = admitter?.value ?? {};
  return [
    ...services.map((service) => ({
      tier: service.name,
      inForce: service.value?.configVersion ?? null,
      wanted: wanted.services,
      action: serviceAction(service, wanted.services),
    })),
    ...rooms.map(({ name, worker }) =>
      deployed(`worker (${name})`, worker?.configVersion ?? null, wanted.worker, REDEPLOY_WORKER),
    ),
    ...fleet
      .filter((envoy) => envoy.reporting)
      .map(({ instance, configVersion }) =>
        deployed(`envoy (${instance})`, configVersion, wanted.filter, REDEPLOY_ENVOY),
      ),
  ];
}
