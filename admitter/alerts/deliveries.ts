// The alerts that webhooks have not taken yet: which is due, and when to try again.
const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 300_000;
const MAX_RETRY_AFTER_MS = 3_600_000;
const GIVE_UP_MS = 3 * 86_400_000;
const MAX_PER_WEBHOOK = 200;

export interface Delivery {
  webhook: string;
  /** The condition that it is about. */
  key: string;
  id: string;
  /** Kept as text, so that every attempt sends the same bytes. */
  body: string;
  createdAtMs: number;
  attempts: number;
  dueAtMs: number;
  /** Its last answer asked for fewer requests, so the webhook gets nothing until this is due. */
  holdsWebhook?: boolean;
}

/**
 * The webhook's oldest delivery that is due. Alerts about one condition keep their order, but one
 * that the receiver keeps refusing does not hold up those about other conditions.
 */
export function nextDue(all: Delivery[], webhook: string, nowMs: number): Delivery | undefined {
  const own = all.filter((delivery) => delivery.webhook === webhook);
  const firsts = [...Map.groupBy(own, ({ key }) => key).values()].flatMap((same) =>
    same.slice(0, 1),
  );
  // No wait is longer than the limit, so a due time beyond it comes from a clock that was set back.
  const isDue = ({ dueAtMs }: Delivery): boolean =>
    dueAtMs <= nowMs || dueAtMs > nowMs + MAX_RETRY_AFTER_MS;
  const isHeld = firsts.some((delivery) => delivery.holdsWebhook === true && !isDue(delivery));
  return isHeld ? undefined : firsts.find(isDue);
}

/** The wait doubles with each attempt. `random`, from 0 to 1, lengthens it by up to a quarter. */
export function retryDelayMs(attempts: number, retryAfterMs: number, random: number): number {
  const backoffMs = Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** (attempts - 1));
  return Math.min(MAX_RETRY_AFTER_MS, Math.max(retryAfterMs, backoffMs * (1 + random / 4)));
}

/** The deliveries that are too old, too many, or for a webhook that the config no longer has. */
export function toGiveUp(all: Delivery[], webhooks: string[], nowMs: number): Delivery[] {
  return [...Map.groupBy(all, ({ webhook }) => webhook)].flatMap(([webhook, own]) =>
    own.filter(
      ({ createdAtMs }, index) =>
        !webhooks.includes(webhook) ||
        nowMs - createdAtMs > GIVE_UP_MS ||
        index < own.length - MAX_PER_WEBHOOK,
    ),
  );
}
