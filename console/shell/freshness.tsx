// Says when the admitter's figures are old.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { sentence, formatDuration, timeOfDay } from "../text/format.ts";
import { Badge } from "../ui/badge.tsx";
import { Banner } from "../ui/messages.tsx";

export const STALE_AFTER_MS = 5000;

/** Returns the figures' age once they are stale, and null before. A timer keeps it current. */
export function useStaleMs(requestedAtMs: number | undefined): number | null {
  const [, setTickMs] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTickMs(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const ageMs = requestedAtMs === undefined ? 0 : Date.now() - requestedAtMs;
  return ageMs > STALE_AFTER_MS ? ageMs : null;
}

export function Freshness({ staleMs }: { staleMs: number | null }): VNode {
  if (staleMs === null) return <Badge tone="good">Up to date</Badge>;
  return <Badge tone="bad">Stale {formatDuration(staleMs / 1000)}</Badge>;
}

export function StaleBanner({
  requestedAtMs,
  error,
}: {
  requestedAtMs: number;
  error?: Error;
}): VNode {
  return (
    <Banner tone="bad" title={`These figures are from ${timeOfDay(requestedAtMs)}.`}>
      {sentence(error?.message ?? "the admitter is slow to answer")} If it is down, rooms and Envoys
      carry on at their fallback rates.
    </Banner>
  );
}
