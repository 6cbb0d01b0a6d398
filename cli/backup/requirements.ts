// What an installation needs besides its data: the files that its config names, and its secrets.
import { webhookSecretName } from "../../contracts/config/alerts.ts";
import type { Config } from "../../contracts/config/config.ts";
import { needsInvites } from "../../contracts/config/invites.ts";
import { type SqlServer, sqlServerOf } from "../../contracts/config/stores.ts";
import type { SecretName } from "../../service/secrets.ts";

/** The paths as they are written in the config. Reconciliation's input files are not included. */
export function filesNamedBy({ rooms, reconcile }: Config): string[] {
  const ofPages = Object.values(rooms).flatMap(({ page }) => [page.logo, page.template]);
  const named = [...ofPages, reconcile?.payouts.zengin?.accounts];
  return [...new Set(named.filter((path) => path !== undefined))];
}

export interface NeededSecret {
  name: SecretName;
  /** What the user loses if the secret has to be replaced. */
  ifLost: string;
}

export function secretsNeededBy(config: Config): NeededSecret[] {
  const { rooms, campaigns, reconcile } = config;
  const hasFolderLake = reconcile !== undefined && reconcile.lake.s3 === undefined;
  const hasLottery = Object.values(campaigns).some(({ lottery }) => lottery !== undefined);
  const sources = Object.values(reconcile?.sources ?? {});
  const hasTurnstile = Object.values(rooms).some(({ turnstile }) => turnstile !== undefined);
  const ifSet = "needed if the server has a password";
  const all: [SecretName, boolean, string][] = [
    ["SURGEGATE_LAKE_KEY", hasFolderLake, "the lake cannot be read without the key that wrote it"],
    [
      "SURGEGATE_LAKE_KEY",
      reconcile?.lake.s3?.endpoint !== undefined,
      "if the S3 server does not encrypt, the lake cannot be read without the key that wrote it",
    ],
    ["SURGEGATE_DRAW_KEY", hasLottery, "with a new one, earlier draws cannot be checked"],
    [
      "SURGEGATE_PASS_KEYS",
      Object.keys(rooms).length > 0,
      "with new ones, visitors join the line again",
    ],
    [
      "SURGEGATE_INVITE_KEYS",
      Object.values(rooms).some(needsInvites),
      "with new ones, the invites that were sent stop working",
    ],
    ["SURGEGATE_CONTROL_KEY", true, "a new one must reach every part"],
    ["SURGEGATE_TOKENS", true, "new ones must reach every caller"],
    [
      "SURGEGATE_OIDC_CLIENT_SECRET",
      config.console.oidc !== undefined,
      "needed if the provider gave the console a secret",
    ],
    ["SURGEGATE_TURNSTILE_SECRET", hasTurnstile, "Cloudflare shows it"],
    [
      "SURGEGATE_PAYMENTS_URL",
      sources.some(({ format }) => format === "sql"),
      "the payments database",
    ],
    ["SURGEGATE_REDIS_PASSWORD", config.redis !== undefined, ifSet],
    ["SURGEGATE_SENTINEL_PASSWORD", config.redis?.sentinels !== undefined, ifSet],
    ["SURGEGATE_DATABASE_PASSWORD", config.database !== undefined, ifSet],
    ["SURGEGATE_KAFKA_PASSWORD", config.kafka?.sasl !== undefined, ifSet],
  ];
  for (const name of (config.alerts?.webhooks ?? []).map(webhookSecretName)) {
    all.push([name, true, `the receiver shows its URL, and the ${name}_KEY that signs, if any`]);
  }
  return all.filter(([, isNeeded]) => isNeeded).map(([name, , ifLost]) => ({ name, ifLost }));
}

export type StoreLeftOut = SqlServer | "s3";

/** Stores that have their own backup tools. */
export function storesLeftOut({ database, reconcile }: Config): StoreLeftOut[] {
  return [
    ...(database === undefined ? [] : [sqlServerOf(database.url)]),
    ...(reconcile?.lake.s3 === undefined ? [] : ["s3" as const]),
  ];
}
