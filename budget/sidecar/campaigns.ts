import type { Campaign } from "../../contracts/config/campaigns.ts";
import type { Config } from "../../contracts/config/config.ts";
import { name as campaignName } from "../../contracts/config/values.ts";
import type { LedgerClient } from "./ask-ledger.ts";
import { Teller } from "./teller/teller.ts";
import type { Ports } from "./teller/ports.ts";
import { type CheckoutTeller, ShadowTeller } from "./teller/shadow-teller.ts";

export interface OpenCampaign {
  name: string;
  rules: Campaign;
  real: Teller;
  /** Present in shadow mode. */
  shadow: ShadowTeller | undefined;
  /** Whichever of the two serves checkouts. */
  teller: CheckoutTeller;
}

interface Tellers {
  real: Teller;
  shadow: ShadowTeller;
  /** Absent if the campaign left the config before this process started. */
  rules?: Campaign;
}

/** What can still be asked of a campaign once it has left the config. */
export type PastRewards = Pick<CheckoutTeller, "refund" | "recorded">;

/** The campaigns of the config in force, each with its tellers. */
export class Campaigns {
  readonly #config: () => Config;
  readonly #ports: Ports;
  readonly #activate: LedgerClient["activate"];
  readonly #tellers = new Map<string, Tellers>();

  constructor(config: () => Config, ports: Ports, activate: LedgerClient["activate"]) {
    this.#config = config;
    this.#ports = ports;
    this.#activate = activate;
  }

  all(): OpenCampaign[] {
    return Object.keys(this.#config().campaigns).flatMap((name) => this.find(name) ?? []);
  }

  find(name: string): OpenCampaign | undefined {
    const { campaigns, mode } = this.#config();
    const written = Object.hasOwn(campaigns, name) ? campaigns[name] : undefined;
    if (written === undefined) return undefined;

    const tellers = this.#tellersOf(name);
    // Like the ledger, keep the old rules when a reload moves away from the currency of the books.
    const booked = tellers.real.bookedCurrency;
    if (
      tellers.rules === undefined ||
      tellers.rules.currency !== booked ||
      written.currency === booked
    ) {
      tellers.rules = written;
    }
    const { rules } = tellers;
    // `off` opens the gates. It does not touch money.
    const shadow = (rules.mode ?? mode) === "shadow" ? tellers.shadow : undefined;
    return { name, rules, real: tellers.real, shadow, teller: shadow ?? tellers.real };
  }

  /** Also finds a campaign that only the books have. It is `pending` while the ledger cannot say. */
  async findPastRewards(name: string): Promise<PastRewards | "unknown" | "pending"> {
    const open = this.find(name);
    if (open !== undefined) return open.teller;
    const canBeBooked = campaignName.safeParse(name).success && this.#config().ledger !== undefined;
    if (!canBeBooked) return "unknown";

    const activation = this.#activate(name).catch((error: unknown) => {
      this.#ports.onFault(error);
      return "pending" as const;
    });
    // Only a campaign that this process has never seen waits for the ledger's reply.
    const isBooked = this.#tellers.has(name) || (await activation);
    if (isBooked === "pending") return isBooked;
    return isBooked ? this.#tellersOf(name).real : "unknown";
  }

  #tellersOf(name: string): Tellers {
    let tellers = this.#tellers.get(name);
    if (tellers === undefined) {
      const minReplicas = this.#config().redis?.minReplicas;
      const real = new Teller({ campaign: name, minReplicas }, this.#ports);
      const trial = new Teller({ campaign: name, shadow: true }, this.#ports);
      tellers = { real, shadow: new ShadowTeller(real, trial) };
      this.#tellers.set(name, tellers);
    }
    return tellers;
  }
}
