import { messageOf } from "../contracts/errors.ts";
import type { PolledCampaign } from "../contracts/messages/admitter.ts";
import { type CampaignStatus, campaignStatusSchema } from "../contracts/messages/campaign.ts";
import { joinUrl } from "../service/http/outgoing.ts";
import type { ServiceContext } from "../service/service.ts";
import { fetchJson } from "./fetch-json.ts";

/** Polls the sidecar for the status of each campaign, and keeps the latest answers. */
export class Campaigns {
  readonly #context: ServiceContext;
  readonly #controlKey: string;
  readonly #polled = new Map<string, PolledCampaign>();

  constructor(context: ServiceContext, controlKey: string) {
    this.#context = context;
    this.#controlKey = controlKey;
  }

  #polledCampaign(name: string): PolledCampaign {
    const problem = "the sidecar has not answered yet";
    return this.#polled.get(name) ?? { name, latest: null, lastSeenAt: null, problem };
  }

  async #fetchStatus(name: string, signal: AbortSignal): Promise<CampaignStatus> {
    const { sidecar } = this.#context.loaded().config;
    if (sidecar === undefined) throw new Error("sidecar.url is not set");
    const url = joinUrl(sidecar.url, `/v1/campaigns/${name}`);
    return fetchJson(campaignStatusSchema, { url, token: this.#controlKey, signal });
  }

  async poll(stopping: AbortSignal): Promise<void> {
    const { log } = this.#context;
    const requests = this.statuses().map(async (before) => {
      const { name } = before;
      try {
        const latest = await this.#fetchStatus(name, stopping);
        const lastSeenAt = new Date().toISOString();
        this.#polled.set(name, { name, latest, lastSeenAt, problem: null });
        if (latest.status !== before.latest?.status) {
          log.info({ campaign: name, status: latest.status }, "a campaign's status changed");
        }
      } catch (error) {
        const problem = messageOf(error);
        this.#polled.set(name, { ...before, problem });
        if (problem !== before.problem && !stopping.aborted) {
          log.warn({ campaign: name, problem }, "a campaign's status is unknown");
        }
      }
    });
    await Promise.all(requests);
  }

  /** Returns undefined while the sidecar is not answering for this campaign. */
  isClosed(name: string): boolean | undefined {
    const { latest, problem } = this.#polledCampaign(name);
    return latest === null || problem !== null ? undefined : latest.status === "closed";
  }

  statuses(): PolledCampaign[] {
    return Object.keys(this.#context.loaded().config.campaigns).map((name) =>
      this.#polledCampaign(name),
    );
  }
}
