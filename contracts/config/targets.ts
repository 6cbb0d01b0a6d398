import { z } from "zod";
import { durationBetween, httpUrl, name } from "./values.ts";

const signalSchema = z.strictObject({
  name,
  prometheus: httpUrl,
  query: z.string().min(1),
  limit: z.number().positive(),
});

export const targetsSchema = z
  .strictObject({
    latencyP99: durationBetween("1ms", "30s").prefault("40ms"),
    signals: z.array(signalSchema).default([]),
  })
  .transform(({ latencyP99, ...targets }) => ({ ...targets, latencyP99Ms: latencyP99 }));
