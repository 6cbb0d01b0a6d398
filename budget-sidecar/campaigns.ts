import type { Campaign } from "../contracts/config/campaigns.ts";
import type { Config } from "../contracts/config/config.ts";
import { Desk } from "./desk/desk.ts";
import type { Ports } from "./desk/ports.ts";
import { type CheckoutDesk, ShadowDesk } from "./desk/shadow-desk.ts";

export interface OpenCampaign {
  name: string;
  rules: Campaign;
  real: Desk;
  /** Present in shadow mode. */
  shadow: ShadowDesk | undefined;
  /** Whichever of the two serves checkouts. */
  desk: CheckoutDesk;
}

/** The campaigns of the config in force, each with its desks. */
export class Campaigns {
  readonly #config: () => Config;
  readonly #ports: Ports;
  readonly #desks = new Map<string, { real: Desk; shadow: ShadowDesk; rules: Campaign }>();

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

    let desks = this.#desks.get(name);
    if (desks === undefined) {
      const real = new Desk({ campaign: name, minReplicas: redis?.minReplicas }, this.#ports);
      const trial = new Desk({ campaign: name, shadow: true }, this.#ports);
      desks = { real, shadow: new ShadowDesk(real, trial), rules: written };
      this.#desks.set(name, desks);
    }
    // Like the ledger, which reports it, keep the old rules when a reload changes the currency.
    if (written.currency === desks.rules.currency) desks.rules = written;
    const { rules } = desks;
    // `off` opens the gates. It does not touch money.
    const shadow = (rules.mode ?? mode) === "shadow" ? desks.shadow : undefined;
    return { name, rules, real: desks.real, shadow, desk: shadow ?? desks.real };
  }
}
