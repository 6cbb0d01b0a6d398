// The local stack's folder: one stack at a time, and secrets that outlive a restart.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { parsePassKeys } from "../../contracts/tokens/keys.ts";
import { parseTokens, TOKEN_ROLES } from "../../service/http/auth.ts";
import { type SecretName, Secrets } from "../../service/secrets.ts";

/**
 * Creates the folder and takes it, until the result is disposed of. The lock is SQLite's, because
 * the system lets go of it when we die, and a file with our pid in it would be left behind.
 */
export function lockDataFolder(dataDir: string): Disposable {
  let lock: DatabaseSync;
  try {
    mkdirSync(join(dataDir, "logs"), { recursive: true, mode: 0o700 });
    lock = new DatabaseSync(join(dataDir, "lock"));
  } catch (cause) {
    const message = `cannot use ${dataDir} as the data folder: ${messageOf(cause)}`;
    throw new SurgegateError("bad_data_folder", message, { cause });
  }
  try {
    lock.exec("BEGIN EXCLUSIVE");
    return lock;
  } catch (cause) {
    lock.close();
    throw new SurgegateError(
      "data_folder_in_use",
      `the data folder ${dataDir} is in use: another "surgegate up" is already running on it. ` +
        "Stop that one, or choose another folder with --data.",
      { cause },
    );
  }
}

export interface StackSecrets {
  /** For the environment of every part. */
  values: Record<SecretName, string>;
  /** Has every role. */
  token: string;
  tokenFile: string;
}

/** Secrets from the environment, and random ones kept in the folder for those that it lacks. */
export function stackSecrets(dataDir: string, environment: NodeJS.ProcessEnv): StackSecrets {
  const folder = join(dataDir, "secrets");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  function kept(name: string, prefix = ""): string {
    const file = join(folder, name);
    const fresh = `${prefix}${randomBytes(32).toString("hex")}\n`;
    if (!existsSync(file)) writeFileSync(file, fresh, { mode: 0o600 });
    return readFileSync(file, "utf8").trim();
  }

  const given = new Secrets(environment);
  const key = (name: SecretName, file: string): string =>
    given.optional(name) === undefined ? kept(file) : given.key(name);
  const token = kept("token");
  const shopToken = kept("shop-token");
  const tokens = [
    given.optional("SURGEGATE_TOKENS") ?? "",
    `local:${TOKEN_ROLES.join("+")}:${token}`,
    `demo-shop:checkout:${shopToken}`,
  ].join(",");
  const passKeys = given.optional("SURGEGATE_PASS_KEYS") ?? kept("pass-keys", "local:");
  // Both throw if malformed, which is better now than from a part that has half started.
  parseTokens(tokens);
  parsePassKeys(passKeys);

  const values = {
    SURGEGATE_PASS_KEYS: passKeys,
    SURGEGATE_CONTROL_KEY: key("SURGEGATE_CONTROL_KEY", "control-key"),
    SURGEGATE_DRAW_KEY: key("SURGEGATE_DRAW_KEY", "draw-key"),
    SURGEGATE_LAKE_KEY: key("SURGEGATE_LAKE_KEY", "lake-key"),
    SURGEGATE_TOKENS: tokens,
    SURGEGATE_SHOP_TOKEN: shopToken,
  };
  return { values, token, tokenFile: join(folder, "token") };
}
