import { Counter, Gauge, Histogram, type Registry } from "@prometheus-io/client";
import type { CampaignStatus } from "../../contracts/messages/campaign.ts";
import type { Answer } from "./rewards/answers.ts";

const STATUSES = ["open", "paused", "closed"] as const;
const FIGURES = ["budget", "granted", "stranded", "remaining"] as const;

export class SidecarMetrics {
  readonly #answers: Counter<"campaign" | "outcome" | "enforced">;
  readonly #duration: Histogram;
  readonly #refunds: Counter<"campaign" | "outcome">;
  readonly #faults: Counter<"code">;
  readonly #money: Gauge<"campaign" | "enforced" | "kind">;
  readonly #burn: Gauge<"campaign" | "enforced">;
  readonly #status: Gauge<"campaign" | "enforced" | "status">;

  constructor(registry: Registry) {
    const registers = [registry];
    this.#answers = new Counter({
      name: "surgegate_reward_answers_total",
      help: "Answers to reward requests, repeats included.",
      labelNames: ["campaign", "outcome", "enforced"],
      registers,
    });
    this.#duration = new Histogram({
      name: "surgegate_reward_duration_seconds",
      help: "Time to decide a reward request.",
      buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25],
      registers,
    });
    this.#refunds = new Counter({
      name: "surgegate_refund_answers_total",
      help: "Answers to refund requests, repeats included.",
      labelNames: ["campaign", "outcome"],
      registers,
    });
    this.#faults = new Counter({
      name: "surgegate_sidecar_faults_total",
      help: "Failed calls to Redis or the ledger.",
      labelNames: ["code"],
      registers,
    });
    this.#money = new Gauge({
      name: "surgegate_campaign_money",
      help: "A campaign's budget, and what is granted, stranded and remaining, in minor units.",
      labelNames: ["campaign", "enforced", "kind"],
      registers,
    });
    this.#burn = new Gauge({
      name: "surgegate_campaign_burn_per_second",
      help: "Minor units granted a second over the last 30 seconds, by all sidecars.",
      labelNames: ["campaign", "enforced"],
      registers,
    });
    this.#status = new Gauge({
      name: "surgegate_campaign_status",
      help: "1 for the status that a campaign has.",
      labelNames: ["campaign", "enforced", "status"],
      registers,
    });
  }

  answered(campaign: string, { outcome, shadow }: Answer, tookMs: number): void {
    const enforced = shadow === undefined ? "true" : "false";
    this.#answers.inc({ campaign, outcome: shadow?.outcome ?? outcome, enforced });
    this.#duration.observe(tookMs / 1000);
  }

  refunded(campaign: string, outcome: string): void {
    this.#refunds.inc({ campaign, outcome });
  }

  failed(code: string): void {
    this.#faults.inc({ code });
  }

  /** Replaces the gauges, so that a campaign that could not be read shows no stale figures. */
  show(seen: { campaign: string; isEnforced: boolean; figures: CampaignStatus }[]): void {
    for (const gauge of [this.#money, this.#burn, this.#status]) gauge.reset();
    for (const { campaign, isEnforced, figures } of seen) {
      const labels = { campaign, enforced: String(isEnforced) };
      for (const kind of FIGURES) this.#money.set({ ...labels, kind }, figures[kind]);
      this.#burn.set(labels, figures.burnPerSecond);
      for (const status of STATUSES) {
        this.#status.set({ ...labels, status }, Number(status === figures.status));
      }
    }
  }
}
