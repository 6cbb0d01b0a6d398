import { z } from "zod";
import { PRESET_NAMES, SIGNAL_PRESETS } from "./signal-presets.ts";
import { durationBetween, httpUrl, name, percent, quantity } from "./values.ts";

const MAX_SIGNALS = 20;

const limit = z.union(
  [
    quantity.transform((value) => ({ value, isPercent: false })),
    percent.transform((value) => ({ value: value / 100, isPercent: true })),
  ],
  { error: "expected a number or a percentage, such as 0.65 or 65%" },
);

const writtenSignal = z.strictObject({
  name: name.describe("What reasons, metrics and the console call it."),
  prometheus: httpUrl
    .refine((url) => !/^\w+:\/\/[^/]*@/.test(url), {
      error: "leave the password out; SURGEGATE_PROMETHEUS_TOKEN is sent as a bearer token",
    })
    .describe("The base URL of a server that speaks Prometheus's query API."),
  query: z.string().trim().min(1).optional().describe("PromQL that gives exactly one series."),
  preset: z.enum(PRESET_NAMES).optional().describe("A ready-made query, in place of query."),
  labels: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/, { error: "not a Prometheus label" }), z.string())
    .optional()
    .describe("Narrows a preset: each label must match its regular expression."),
  limit: limit.optional().describe("The value to stay under. 65% is 0.65. A preset has a default."),
  unit: z
    .enum(["ratio", "number"])
    .optional()
    .describe("A ratio is shown as a percentage. Default: ratio if the limit is below 1."),
  maxAge: durationBetween("1s", "1h").prefault("90s").describe("An older sample is stale."),
});

export interface SignalConfig {
  name: string;
  prometheus: string;
  query: string;
  limit: number;
  unit: "ratio" | "number";
  maxAgeMs: number;
}

function resolveSignal(
  given: z.output<typeof writtenSignal>,
  context: z.RefinementCtx,
): SignalConfig {
  const refuse = (key: string, message: string): never => {
    context.addIssue({ code: "custom", path: [key], message });
    return z.NEVER;
  };
  const preset = given.preset && SIGNAL_PRESETS[given.preset];
  if (preset && given.query) return refuse("preset", "give a query or a preset, not both");
  if (!preset && given.labels) return refuse("labels", "only a preset takes labels");

  const matchers = Object.entries(given.labels ?? {}).map(
    ([label, pattern]) => `${label}=~${JSON.stringify(pattern)}`,
  );
  const query = given.query ?? preset?.query(matchers.join(","));
  if (query === undefined) return refuse("query", "a signal needs a query or a preset");

  const value = given.limit?.value ?? preset?.limit;
  if (value === undefined || value <= 0) {
    return refuse("limit", "a signal needs a limit above 0, such as 65%");
  }
  const isPercent = given.limit?.isPercent ?? false;
  const seemsRatio = isPercent || value < 1 || /cpu/i.test(`${given.name} ${query}`);
  const unit = given.unit ?? preset?.unit ?? (seemsRatio ? "ratio" : "number");
  if (unit === "ratio" && value > 1 && !isPercent) {
    return refuse(
      "limit",
      `${value} would mean ${Math.round(value * 100)}%; write ${value}%, ` +
        `or add "unit: number" if the query really gives values near ${value}`,
    );
  }
  const { prometheus, maxAge } = given;
  return { name: given.name, prometheus, query, limit: value, unit, maxAgeMs: maxAge };
}

const signalsSchema = z
  .array(writtenSignal.transform(resolveSignal))
  .max(MAX_SIGNALS)
  .superRefine((signals, context) => {
    for (const [index, signal] of signals.entries()) {
      if (signals.findIndex((other) => other.name === signal.name) === index) continue;
      const message = `another signal is already called "${signal.name}"; rename one`;
      context.addIssue({ code: "custom", path: [index, "name"], message });
    }
  });

export const targetsSchema = z
  .strictObject({
    latencyP99: durationBetween("1ms", "30s")
      .prefault("40ms")
      .describe("The backend's P99 latency, as Envoy sees it."),
    relaxLatency: z
      .boolean()
      .default(true)
      .describe("When the idle backend's P99 is over 70% of the target, steer to twice that P99."),
    signals: signalsSchema.default([]).describe("Prometheus queries, each with a limit."),
    engage: z
      .enum(["forecast", "threshold"])
      .default("forecast")
      .describe("forecast: queue before a target would be breached. threshold: only once it is."),
    visitLength: durationBetween("1s", "10m")
      .prefault("2m")
      .describe("About how long an admitted visitor stays. The law's time constants follow it."),
  })
  .transform(({ latencyP99, visitLength, ...targets }) => ({
    ...targets,
    latencyP99Ms: latencyP99,
    visitLengthMs: visitLength,
  }));
