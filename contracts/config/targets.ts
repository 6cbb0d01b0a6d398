import { z } from "zod";
import { whenWellFormed } from "./cross-field.ts";
import { PRESET_NAMES, SIGNAL_PRESETS, type SignalPreset } from "./signal-presets.ts";
import { durationBetween, httpUrl, name, percent, quantity } from "./values.ts";

const MAX_SIGNALS = 20;

const limit = z.union(
  [
    quantity.transform((value) => ({ value, isPercent: false })),
    percent.transform((value) => ({ value: value / 100, isPercent: true })),
  ],
  { error: "expected a number or a percentage, such as 0.65 or 65%" },
);

const headerName = z.string().regex(/^[\w-]+$/, { error: "not a header's name" });
const headerValue = z
  .union([z.string(), z.int().transform(String)])
  .pipe(z.string().regex(/^[ -~]*$/, { error: "a header's value is one line of ASCII" }));

const writtenSignal = z.strictObject({
  name: name.describe("The signal's name in metrics, the console and the rate's reason."),
  prometheus: httpUrl.describe("The base URL of a server that speaks Prometheus's query API."),
  username: z
    .string()
    .regex(/^[^:]+$/, { error: "expected a user name without a colon" })
    .or(z.int().transform(String))
    .optional()
    .describe("For basic auth. The password is the secret SURGEGATE_PROMETHEUS_PASSWORD."),
  tokenHeader: headerName
    .optional()
    .describe("Sends SURGEGATE_PROMETHEUS_TOKEN in this header, in place of a bearer token."),
  headers: z
    .record(headerName, headerValue)
    .optional()
    .describe("Sent with each query, such as Mimir's X-Scope-OrgID. They are not secret."),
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
  maxAge: durationBetween("1s", "1h").prefault("90s").describe("An older sample is ignored."),
});

export interface SignalConfig {
  name: string;
  prometheus: string;
  username?: string;
  tokenHeader?: string;
  headers?: Record<string, string>;
  query: string;
  limit: number;
  unit: "ratio" | "number";
  maxAgeMs: number;
}

type Written = z.output<typeof writtenSignal>;

const presetOf = ({ preset }: Written): SignalPreset | undefined =>
  preset && SIGNAL_PRESETS[preset];

function checkQuery(given: Written, context: z.RefinementCtx): void {
  const refuse = (key: string, message: string): void =>
    context.addIssue({ code: "custom", path: [key], message });
  const preset = presetOf(given);
  if (preset === undefined) {
    if (given.query === undefined) refuse("query", "a signal needs a query or a preset");
    else if (given.labels !== undefined) refuse("labels", "only a preset takes labels");
  } else if (given.query !== undefined) {
    refuse("preset", "give a query or a preset, not both");
  } else if (preset.needsLabels !== undefined && Object.keys(given.labels ?? {}).length === 0) {
    const message = "this preset would measure everything that Prometheus scrapes";
    refuse("labels", `${message}; narrow it, as in ${preset.needsLabels}`);
  }
}

function checkHeaders({ headers = {} }: Written, context: z.RefinementCtx): void {
  const header = Object.keys(headers).find((it) => it.toLowerCase() === "authorization");
  if (header === undefined) return;
  const message =
    "a credential must not be in the config; use the secret SURGEGATE_PROMETHEUS_TOKEN, or " +
    "username with the secret SURGEGATE_PROMETHEUS_PASSWORD";
  context.addIssue({ code: "custom", path: ["headers", header], message });
}

const limitOf = (given: Written): number => given.limit?.value ?? presetOf(given)?.limit ?? 0;

function unitOf(given: Written): SignalConfig["unit"] {
  const namesCpu = /cpu/i.test(`${given.name} ${given.query}`);
  const seemsRatio = given.limit?.isPercent || limitOf(given) < 1 || namesCpu;
  return given.unit ?? presetOf(given)?.unit ?? (seemsRatio ? "ratio" : "number");
}

function checkLimit(given: Written, context: z.RefinementCtx): void {
  const refuse = (message: string): void =>
    context.addIssue({ code: "custom", path: ["limit"], message });
  const value = limitOf(given);
  if (value <= 0) {
    refuse("a signal needs a limit above 0, such as 65%");
  } else if (unitOf(given) === "ratio" && value > 1 && !given.limit?.isPercent) {
    refuse(
      `${value} would mean ${Math.round(value * 100)}%; write ${value}%, ` +
        `or add "unit: number" if the query really gives values near ${value}`,
    );
  }
}

function resolveSignal(given: Written): SignalConfig {
  const matchers = Object.entries(given.labels ?? {}).map(
    ([label, pattern]) => `${label}=~${JSON.stringify(pattern)}`,
  );
  return {
    name: given.name,
    prometheus: given.prometheus,
    username: given.username,
    tokenHeader: given.tokenHeader,
    headers: given.headers,
    query: presetOf(given)?.query(matchers.join(",")) ?? given.query ?? "",
    limit: limitOf(given),
    unit: unitOf(given),
    maxAgeMs: given.maxAge,
  };
}

const signalSchema = writtenSignal
  .superRefine(checkQuery, whenWellFormed("query", "preset", "labels"))
  .superRefine(checkLimit, whenWellFormed("limit", "preset", "unit"))
  .superRefine(checkHeaders, whenWellFormed("headers"))
  .transform(resolveSignal);

const signalsSchema = z
  .array(signalSchema)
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
      .optional()
      .describe("A P99 latency to stay under. Without it, the admitter steers by queueing delay."),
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
      .describe("How long a visit is assumed to last, until the admitter has measured it."),
  })
  .transform(({ latencyP99, visitLength, ...targets }) => ({
    ...targets,
    latencyP99Ms: latencyP99 ?? null,
    visitLengthMs: visitLength,
  }));
