import { Counter, Gauge, type Registry } from "@prometheus-io/client";
import type { SyncState } from "./sync/outbox-consumer.ts";

export class LedgerMetrics {
  readonly unpublished: Gauge;
  readonly #loaded: Gauge<"campaign">;
  readonly #unbooked: Gauge<"campaign">;
  readonly #booked: Counter<"campaign">;
  readonly #reloads: Counter<"campaign">;

  constructor(registry: Registry) {
    const byCampaign = { labelNames: ["campaign"] as const, registers: [registry] };
    this.unpublished = new Gauge({
      name: "surgegate_ledger_unpublished_events",
      help: "Events that Kafka has yet to take. 0 without Kafka.",
      registers: [registry],
    });
    this.#loaded = new Gauge({
      name: "surgegate_ledger_turn_ok",
      help: "1 if the last sync with Redis and the database found the campaign able to grant.",
      ...byCampaign,
    });
    this.#unbooked = new Gauge({
      name: "surgegate_ledger_unbooked_records",
      help: "Answers and refunds that Redis had and the database lacked, at the last sync.",
      ...byCampaign,
    });
    this.#booked = new Counter({
      name: "surgegate_ledger_booked_records_total",
      help: "Answers and refunds that this ledger has booked.",
      ...byCampaign,
    });
    this.#reloads = new Counter({
      name: "surgegate_ledger_reloads_total",
      help: "Times that this ledger stopped trusting Redis and began a new epoch.",
      ...byCampaign,
    });
  }

  recordSync(campaign: string, before: SyncState, after: SyncState): void {
    const labels = { campaign };
    this.#loaded.set(labels, Number(after.isLoaded));
    this.#unbooked.set(labels, after.unbooked);
    this.#booked.inc(labels, after.booked - before.booked);
    this.#reloads.inc(labels, after.reloads - before.reloads);
  }

  removeCampaign(campaign: string): void {
    for (const gauge of [this.#loaded, this.#unbooked]) gauge.remove({ campaign });
  }
}
