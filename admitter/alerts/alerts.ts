// Sends an alert to every webhook when a condition changes. What was announced and what is still to
// be delivered are stored in one write, so a restart neither repeats an alert nor loses one.
import { randomUUID } from "node:crypto";
import type { DatabaseSync } from "node:sqlite";
import type { AdmitterStatus, WebhookStatus } from "../../contracts/messages/admitter.ts";
import type { ServiceContext } from "../../service/service.ts";
import { StoredDocument } from "../store/stored-document.ts";
import { conditionsOf, type Message } from "./conditions.ts";
import { type Delivery, nextDue, retryDelayMs, toGiveUp } from "./deliveries.ts";
import { type Announced, Transitions } from "./transitions.ts";
import { deliver, type Failure, secretsProblem } from "./webhook.ts";

/** An attempt that is cut off is made again after the restart, and Slack would show it twice. */
const STOP_GRACE_MS = 3000;

interface Stored {
  announced: Record<string, Announced>;
  deliveries: Delivery[];
}

/** Slack reads these three characters as markup, in which `<!channel>` would call everyone. */
function escapeForSlack(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export class Alerts {
  readonly #context: ServiceContext;
  readonly #stored: StoredDocument<Stored>;
  readonly #transitions: Transitions;
  readonly #stopping = new AbortController();
  /** The attempt in progress and the last failure, by webhook. */
  readonly #attempts = new Map<string, Promise<void>>();
  readonly #failures = new Map<string, Failure>();

  constructor(context: ServiceContext, database: DatabaseSync) {
    this.#context = context;
    this.#stored = new StoredDocument<Stored>(database, "alerts", {
      announced: {},
      deliveries: [],
    });
    this.#transitions = new Transitions(this.#stored.value.announced);
  }

  #webhooks(): string[] {
    return this.#context.loaded().config.alerts?.webhooks ?? [];
  }

  /** Call it once a second. Each webhook then gets at most one request a second, as Slack asks. */
  check(status: AdmitterStatus): void {
    const { loaded, log } = this.#context;
    const webhooks = this.#webhooks();
    const nowMs = Date.now();
    // With no webhook nothing counts as announced, so the first one hears what is wrong already.
    const conditions = webhooks.length === 0 ? [] : conditionsOf(status, loaded().config);
    for (const message of this.#transitions.advance(conditions, nowMs)) this.#queue(message);
    for (const delivery of toGiveUp(this.#stored.value.deliveries, webhooks, nowMs)) {
      log.error({ webhook: delivery.webhook, id: delivery.id }, "gave up on an alert");
      this.#remove(delivery);
    }
    this.#save();

    for (const webhook of webhooks) {
      if (this.#attempts.has(webhook) || this.#failures.get(webhook)?.isGone) continue;
      const delivery = nextDue(this.#stored.value.deliveries, webhook, nowMs);
      if (delivery === undefined) continue;
      const attempt = this.#attempt(delivery).finally(() => this.#attempts.delete(webhook));
      this.#attempts.set(webhook, attempt);
    }
  }

  /** This also tries again a webhook that had answered 410. */
  sendTest(by: string): void {
    this.#failures.clear();
    const text = `${by} is testing Surgegate's alerts.`;
    this.#queue({ key: "test", type: "webhook.test", text, data: { by } });
    this.#save();
  }

  #queue({ key, type, text, data }: Message & { key: string }): void {
    const id = `msg_${randomUUID()}`;
    const now = new Date();
    const body = JSON.stringify({ id, type, at: now, text: escapeForSlack(text), data });
    const delivery = { key, id, body, createdAtMs: now.getTime(), attempts: 0, dueAtMs: 0 };
    this.#context.log.info({ id, type, text }, "an alert");
    for (const webhook of this.#webhooks()) {
      this.#stored.value.deliveries.push({ ...delivery, webhook });
    }
  }

  #remove(delivery: Delivery): void {
    const stored = this.#stored.value;
    stored.deliveries = stored.deliveries.filter((other) => other !== delivery);
  }

  /** A full disk must not silence the alerts, so they are then sent from memory. */
  #save(): void {
    try {
      this.#stored.save();
    } catch (err) {
      this.#context.log.error({ err }, "could not save the alerts; a restart may repeat some");
    }
  }

  async #attempt(delivery: Delivery): Promise<void> {
    const { secrets, log } = this.#context;
    const { webhook, id } = delivery;
    const failure = await deliver(delivery, secrets, this.#stopping.signal);
    if (failure === null) {
      this.#failures.delete(webhook);
      this.#remove(delivery);
    } else {
      const { problem, retryAfterMs = 0 } = failure;
      const attempts = ++delivery.attempts;
      delivery.dueAtMs = Date.now() + retryDelayMs(attempts, retryAfterMs, Math.random());
      delivery.holdsWebhook = failure.isBusy;
      this.#failures.set(webhook, failure);
      log.warn({ webhook, id, attempts, problem }, "a webhook did not take an alert");
    }
    this.#save();
  }

  statuses(): WebhookStatus[] {
    return this.#webhooks().map((name) => ({
      name,
      undelivered: this.#stored.value.deliveries.filter(({ webhook }) => webhook === name).length,
      problem:
        secretsProblem(name, this.#context.secrets) ?? this.#failures.get(name)?.problem ?? null,
    }));
  }

  /** Resolves once the attempts in progress have ended. */
  async settled(): Promise<void> {
    await Promise.all(this.#attempts.values());
  }

  async stop(): Promise<void> {
    const timer = setTimeout(() => this.#stopping.abort(), STOP_GRACE_MS);
    await this.settled();
    clearTimeout(timer);
  }
}
