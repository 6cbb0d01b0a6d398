// The banners of the Live page: the mode, a rejected config, and each part that is failing.
import type { AdmitterStatus, PolledService } from "../../contracts/messages/admitter.ts";
import { pluralize, sentence } from "../text/format.ts";

interface Warning {
  tone: "warn" | "bad";
  title: string;
  detail: string;
}

const MODES = {
  shadow: { title: "Shadow mode.", detail: "Decisions are counted, and nobody is held back." },
  off: { title: "Surgegate is off.", detail: "Every request passes." },
};

function failures(
  parts: { name: string; problem: string | null }[],
  title: (name: string) => string,
): Warning[] {
  return parts.flatMap(({ name, problem }) =>
    problem === null ? [] : [{ tone: "bad", title: title(name), detail: sentence(problem) }],
  );
}

function fleetWarnings({ fleet, latency }: AdmitterStatus): Warning[] {
  if (latency.health === "noReports") {
    const detail = "Latency is unknown, so the rate will not rise.";
    return [{ tone: "bad", title: "No Envoy is reporting.", detail }];
  }
  const silent = fleet.filter((envoy) => !envoy.reporting).length;
  if (silent === 0) return [];
  const detail = "Any that still runs is on its fallback share.";
  return [{ tone: "warn", title: `${pluralize(silent, "Envoy")} stopped reporting.`, detail }];
}

/** The Worker's mode can differ, because its SURGEGATE_MODE takes precedence over the config. */
function edgeModeWarnings({ mode, rooms }: AdmitterStatus): Warning[] {
  const atEdge = rooms.find((room) => room.problem === null)?.worker?.mode ?? mode;
  if (atEdge === mode) return [];
  const detail = `The config says ${mode}. Check the Worker's SURGEGATE_MODE.`;
  return [{ tone: "warn", title: `The edge's mode is ${atEdge}.`, detail }];
}

function configWarnings({ configProblems, configVersion }: AdmitterStatus): Warning[] {
  if (configProblems.length === 0) return [];
  const detail = [`Version ${configVersion} stays in force.`, ...configProblems].join("\n");
  return [{ tone: "bad", title: "A config edit was rejected.", detail }];
}

const WITHOUT_LEDGER =
  "Rewards are granted only until a campaign’s maxUnbooked is used up, and are then answered as " +
  "pending. Refunds, pauses and releases cannot be confirmed, and no wallet is credited. " +
  "Payments are not affected.";

/** What a failing check of a service means. Its other checks do not bear on an event. */
const FAILING_CHECKS: Record<string, Omit<Warning, "tone">> = {
  "ledger database": { title: "The ledger cannot reach its database.", detail: WITHOUT_LEDGER },
  "ledger redis": { title: "The ledger cannot reach Redis.", detail: WITHOUT_LEDGER },
  "ledger currencies": {
    title: "The ledger refused a config edit.",
    detail: "A campaign’s currency differs from its books, so its old rules stay in force.",
  },
  "ledger restore": {
    title: "The books were restored.",
    detail: "No wallet is credited until the gap is accounted for. Run “surgegate gap”.",
  },
  "reconcile nightlyRun": {
    title: "The nightly reconciliation failed.",
    detail: "The Reports page has the cause.",
  },
};

const WHEN_DOWN: Record<PolledService["name"], Warning> = {
  ledger: { tone: "bad", title: "The ledger is not answering.", detail: WITHOUT_LEDGER },
  reconcile: {
    tone: "warn",
    title: "Reconciliation is not answering.",
    detail: "The audit desk is closed until it is back. Rooms and rewards are not affected.",
  },
};

function serviceWarnings({ name, problem, failingChecks }: PolledService): Warning[] {
  if (problem !== null) {
    return [{ ...WHEN_DOWN[name], detail: `${WHEN_DOWN[name].detail} ${sentence(problem)}` }];
  }
  const meanings = failingChecks.flatMap((check) => FAILING_CHECKS[`${name} ${check}`] ?? []);
  return meanings.map((meaning) => ({ ...meaning, tone: WHEN_DOWN[name].tone }));
}

export function warningsOf(status: AdmitterStatus): Warning[] {
  const { mode, rooms, signals, campaigns, services, webhooks = [] } = status;
  return [
    ...(mode === "enforce" ? [] : [{ tone: "warn", ...MODES[mode] } as const]),
    ...configWarnings(status),
    ...edgeModeWarnings(status),
    ...failures(rooms, (name) => `Room ${name} is not answering.`),
    ...fleetWarnings(status),
    ...failures(signals, (name) => `Signal ${name} has no data.`),
    ...failures(campaigns, (name) => `The budget of ${name} is not known.`),
    ...services.flatMap(serviceWarnings),
    ...failures(webhooks, (name) => `Alerts are not reaching the webhook ${name}.`),
  ];
}
