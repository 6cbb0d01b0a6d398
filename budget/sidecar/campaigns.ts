import type { Campaign } from "../../contracts/config/campaigns.ts";
import type { Config } from "../../contracts/config/config.ts";
import { name as campaignName } from "../../contracts/config/values.ts";
import type { LedgerClient } from "./ledger-client.ts";
import { RewardService } from "./rewards/reward-service.ts";
import type { Dependencies } from "./rewards/dependencies.ts";
import { type CheckoutRewards, ShadowRewardService } from "./rewards/shadow-reward-service.ts";

export interface OpenCampaign {
  name: string;
  rules: Campaign;
  real: RewardService;
  /** Present in shadow mode. */
  shadow: ShadowRewardService | undefined;
  /** Whichever of the two serves checkouts. */
  rewardService: CheckoutRewards;
}

interface RewardServices {
  real: RewardService;
  shadow: ShadowRewardService;
  /** Absent if the campaign left the config before this process started. */
  rules?: Campaign;
}

/** What can still be asked of a campaign once it has left the config. */
export type PastRewards = Pick<CheckoutRewards, "refund" | "recorded">;

/** The campaigns of the config in force, each with its reward services. */
export class Campaigns {
  readonly #config: () => Config;
  readonly #dependencies: Dependencies;
  readonly #activate: LedgerClient["activate"];
  readonly #services = new Map<string, RewardServices>();

  constructor(
    config: () => Config,
    dependencies: Dependencies,
    activate: LedgerClient["activate"],
  ) {
    this.#config = config;
    this.#dependencies = dependencies;
    this.#activate = activate;
  }

  all(): OpenCampaign[] {
    return Object.keys(this.#config().campaigns).flatMap((name) => this.find(name) ?? []);
  }

  find(name: string): OpenCampaign | undefined {
    const { campaigns, mode } = this.#config();
    const configured = Object.hasOwn(campaigns, name) ? campaigns[name] : undefined;
    if (configured === undefined) return undefined;

    const services = this.#servicesOf(name);
    // Like the ledger, keep the old rules when a reload moves away from the currency of the books.
    const booked = services.real.bookedCurrency;
    if (
      services.rules === undefined ||
      services.rules.currency !== booked ||
      configured.currency === booked
    ) {
      services.rules = configured;
    }
    const { rules } = services;
    // The mode `off` disables only the waiting rooms, so rewards are granted as in `enforce`.
    const shadow = (rules.mode ?? mode) === "shadow" ? services.shadow : undefined;
    return { name, rules, real: services.real, shadow, rewardService: shadow ?? services.real };
  }

  /** Also finds a campaign that only the books have. It is `pending` while the ledger is unreachable. */
  async findPastRewards(name: string): Promise<PastRewards | "unknown" | "pending"> {
    const open = this.find(name);
    if (open !== undefined) return open.rewardService;
    const canBeBooked = campaignName.safeParse(name).success && this.#config().ledger !== undefined;
    if (!canBeBooked) return "unknown";

    const activation = this.#activate(name).catch((error: unknown) => {
      this.#dependencies.onFault(error);
      return "pending" as const;
    });
    // Only a campaign that this process has never seen waits for the ledger's reply.
    const isBooked = this.#services.has(name) || (await activation);
    if (isBooked === "pending") return isBooked;
    return isBooked ? this.#servicesOf(name).real : "unknown";
  }

  #servicesOf(name: string): RewardServices {
    let services = this.#services.get(name);
    if (services === undefined) {
      const minReplicas = this.#config().redis?.minReplicas;
      const real = new RewardService({ campaign: name, minReplicas }, this.#dependencies);
      const trial = new RewardService({ campaign: name, shadow: true }, this.#dependencies);
      services = { real, shadow: new ShadowRewardService(real, trial) };
      this.#services.set(name, services);
    }
    return services;
  }
}
