import type { Campaign } from "../contracts/config/campaigns.ts";
import type { Config } from "../contracts/config/config.ts";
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

/** The campaigns of the config in force, each with its tellers. */
export class Campaigns {
  readonly #config: () => Config;
  readonly #ports: Ports;
  readonly #tellers = new Map<string, { real: Teller; shadow: ShadowTeller; rules: Campaign }>();

  constructor(config: () => Config, ports: Ports) {
    this.#config = config;
    this.#ports = ports;
  }

  all(): OpenCampaign[] {
    return Object.keys(this.#config().campaigns).flatMap((name) => this.find(name) ?? []);
  }

  find(name: string): OpenCampaign | undefined {
    const { campaigns, mode, redis } = this.#config();
    const written = Object.hasOwn(campaigns, name) ? campaigns[name] : undefined;
    if (written === undefined) return undefined;

    let tellers = this.#tellers.get(name);
    if (tellers === undefined) {
      const real = new Teller({ campaign: name, minReplicas: redis?.minReplicas }, this.#ports);
      const trial = new Teller({ campaign: name, shadow: true }, this.#ports);
      tellers = { real, shadow: new ShadowTeller(real, trial), rules: written };
      this.#tellers.set(name, tellers);
    }
    // Like the ledger, keep the old rules when a reload moves away from the currency of the books.
    const booked = tellers.real.bookedCurrency;
    if (written.currency === booked || tellers.rules.currency !== booked) tellers.rules = written;
    const { rules } = tellers;
    // `off` opens the gates. It does not touch money.
    const shadow = (rules.mode ?? mode) === "shadow" ? tellers.shadow : undefined;
    return { name, rules, real: tellers.real, shadow, teller: shadow ?? tellers.real };
  }
}
