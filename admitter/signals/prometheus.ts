// Reads one signal from Prometheus's query API. It has a value only if the query gives exactly one
// recent, finite sample, worked out from all of the server's data.
import { z } from "zod";
import { duration } from "../../contracts/config/values.ts";
import type { SignalConfig } from "../../contracts/config/targets.ts";
import { messageOf } from "../../contracts/errors.ts";
import type { SignalStatus } from "../../contracts/messages/admitter.ts";
import { joinUrl } from "../../service/http/outgoing.ts";
import { fetchJson } from "../fetch-json.ts";
import { authenticationOf, type Credentials } from "./authentication.ts";

export type Answer = Pick<SignalStatus, "health" | "value" | "problem">;
type Access = Credentials & { signal: AbortSignal };

const sample = z.tuple([z.number(), z.string()]);
const answerSchema = z.object({
  data: z.discriminatedUnion("resultType", [
    z.object({ resultType: z.literal("vector"), result: z.array(z.object({ value: sample })) }),
    z.object({ resultType: z.literal("scalar"), result: sample }),
    z.object({ resultType: z.enum(["matrix", "string"]) }),
  ]),
  warnings: z.array(z.string()).nullish(),
  /** Set by a VictoriaMetrics cluster. */
  isPartial: z.boolean().optional(),
});

/** The server answered without some of its data, so a `max()` may lack the busiest series. */
class PartialAnswer extends Error {}

const NO_SERIES =
  "the query matches no recent series; a rate() over [1m] needs a scrape every 30 s or faster";
const PLAIN_SELECTOR = /^[A-Za-z_:][\w:]*(?:\{[^{}]*\})?$/;
/** A smaller result of `timestamp()` cannot be a Unix time in seconds, and is ignored. */
const EARLIEST_TIME = 1e9;

/** How far back a query looks, from its longest range such as `[1m]`. */
export function windowSeconds(query: string): number | null {
  const ranges = [...query.matchAll(/\[(\w+)[\]:]/g)].flatMap(
    ([, range]) => duration.safeParse(range).data ?? [],
  );
  return ranges.length === 0 ? null : Math.ceil(Math.max(...ranges) / 1000);
}

/** Asks each kind of server for fresh and whole data. A server ignores what it does not know. */
function parametersOf(query: string, { maxAgeMs }: SignalConfig): URLSearchParams {
  return new URLSearchParams({
    query,
    // Prometheus from 2.43 and Thanos leave out samples that are older than this.
    lookback_delta: `${maxAgeMs}ms`,
    // Thanos is to fail when one of its stores does.
    partial_response: "false",
    // VictoriaMetrics has its own names for those two.
    max_lookback: `${maxAgeMs}ms`,
    deny_partial_response: "1",
    // By default it also gives the value of 30 s ago, stamped with the present. Either of these
    // stops that, and older versions know only the second. It refuses an offset of zero.
    latency_offset: "1ms",
    nocache: "1",
  });
}

/** Thanos and some versions of Prometheus list hints about a query among their warnings. */
const isHint = (warning: string): boolean => warning.startsWith("PromQL info:");

async function samplesOf(
  query: string,
  signal: SignalConfig,
  access: Access,
): Promise<z.output<typeof sample>[]> {
  const search = parametersOf(query, signal);
  const url = joinUrl(signal.prometheus, `/api/v1/query?${search.toString()}`);
  const request = { url, ...authenticationOf(signal, access), signal: access.signal };
  const { data, warnings, isPartial } = await fetchJson(answerSchema, request);
  const warning = warnings?.find((it) => !isHint(it));
  if (warning !== undefined) {
    throw new PartialAnswer(`the answer may lack some series: ${warning.slice(0, 300)}`);
  }
  if (isPartial) throw new PartialAnswer("the answer lacks the series of a storage node");
  if (data.resultType === "scalar") return [data.result];
  if (data.resultType === "vector") return data.result.map(({ value }) => value);
  throw new Error(`the query gives a ${data.resultType}, not one number`);
}

/**
 * A result carries the time of the query, not of the scrape. `timestamp()` gives the time of the
 * scrape, but only for a plain selector, so any other query returns Infinity.
 */
async function scrapedAtSeconds(signal: SignalConfig, access: Access): Promise<number> {
  if (!PLAIN_SELECTOR.test(signal.query)) return Infinity;
  const [scraped] = await samplesOf(`timestamp(${signal.query})`, signal, access).catch(() => []);
  const seconds = Number(scraped?.[1]);
  return seconds > EARLIEST_TIME ? seconds : Infinity;
}

const unusable = (health: Answer["health"], problem: string): Answer => ({
  health,
  value: null,
  problem,
});

export async function readSignal(signal: SignalConfig, access: Access): Promise<Answer> {
  try {
    const [first, ...others] = await samplesOf(signal.query, signal, access);
    if (first === undefined) return unusable("empty", NO_SERIES);
    if (others.length > 0) {
      const problem = `the query gives ${others.length + 1} series; wrap it in max() or avg()`;
      return unusable("manySeries", problem);
    }
    const [answeredAtSeconds, text] = first;
    const value = Number.parseFloat(text);
    if (!Number.isFinite(value) || value < 0) {
      return unusable("notANumber", `the query gives ${text.slice(0, 20)}, not a number from 0 up`);
    }
    const takenAtSeconds = Math.min(answeredAtSeconds, await scrapedAtSeconds(signal, access));
    const ageMs = Date.now() - takenAtSeconds * 1000;
    if (ageMs > signal.maxAgeMs) {
      return unusable("stale", `its newest sample is ${Math.round(ageMs / 1000)} s old`);
    }
    return { health: "ok", value, problem: null };
  } catch (error) {
    return unusable(error instanceof PartialAnswer ? "partial" : "failed", messageOf(error));
  }
}
