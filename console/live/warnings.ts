// The banners of the Live page: the mode, and each part that is not answering.
import type { AdmitterStatus } from "../../contracts/messages/admitter.ts";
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

export function warningsOf(status: AdmitterStatus): Warning[] {
  const { mode, rooms, signals, campaigns } = status;
  return [
    ...(mode === "enforce" ? [] : [{ tone: "warn", ...MODES[mode] } as const]),
    ...edgeModeWarnings(status),
    ...failures(rooms, (name) => `Room ${name} is not answering.`),
    ...fleetWarnings(status),
    ...failures(signals, (name) => `Signal ${name} has no data.`),
    ...failures(campaigns, (name) => `The budget of ${name} is not known.`),
  ];
}
