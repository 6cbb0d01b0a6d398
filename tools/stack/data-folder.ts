// The local stack's data folder: its lock, and the generated secrets that are kept across restarts.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { uptime } from "node:os";
import { join, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { parseInviteKeys, parsePassKeys } from "../../contracts/tokens/keys.ts";
import { parseTokens, TOKEN_ROLES } from "../../contracts/tokens/api-tokens.ts";
import { type SecretName, Secrets } from "../../service/secrets.ts";

/**
 * Creates the folder and locks it, until the result is disposed of. The lock is SQLite's, because
 * the operating system releases it when this process dies, whereas a pid file would be left behind.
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

/** The overlay that holds the stack's addresses. It exists while the stack is up. */
export function addressesFile(dataDir: string): string {
  return resolve(dataDir, "addresses.yaml");
}

export const redisFolder = (dataDir: string): string => join(dataDir, "redis");
export const keptSecretsFolder = (dataDir: string): string => join(dataDir, "secrets");

/**
 * Whether the stack's Redis left every write in its files. It hands each to the system before it
 * answers, so only a restart of the machine since, or files that were copied here, can lack any.
 */
export function isRedisKept(dataDir: string): boolean {
  const folder = redisFolder(dataDir);
  const names = existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: "utf8" })
    : [];
  const bootedAtMs = Date.now() - uptime() * 1000;
  return names
    .filter((name) => name.endsWith(".incr.aof"))
    .map((name) => statSync(join(folder, name)))
    .some(({ birthtimeMs, mtimeMs }) => birthtimeMs < mtimeMs && mtimeMs > bootedAtMs);
}

const SECRET_FILES = {
  SURGEGATE_PASS_KEYS: "pass-keys",
  SURGEGATE_INVITE_KEYS: "invite-keys",
  SURGEGATE_CONTROL_KEY: "control-key",
  SURGEGATE_DRAW_KEY: "draw-key",
  SURGEGATE_LAKE_KEY: "lake-key",
  SURGEGATE_TOKEN: "token",
  SURGEGATE_SHOP_TOKEN: "shop-token",
};

/** The environment, and for each secret that it lacks, the one that `up` made here, if any. */
export function withKeptSecrets(dataDir: string, environment: NodeJS.ProcessEnv): Secrets {
  const kept = Object.entries(SECRET_FILES)
    .map(([name, file]) => [name, join(keptSecretsFolder(dataDir), file)] as const)
    .filter(([name, file]) => !environment[name] && existsSync(file))
    .map(([name, file]) => [`${name}_FILE`, environment[`${name}_FILE`] || file]);
  return new Secrets({ ...environment, ...Object.fromEntries(kept) });
}

export interface StackSecrets {
  /** The environment variables that every part is given. */
  values: Record<string, string>;
  /** An API token that has every role. */
  token: string;
  tokenFile: string;
  /** The entries that the stack adds to the user's `SURGEGATE_TOKENS`. */
  ownTokens: string;
}

/** Secrets from the environment, and random ones kept in the folder for those that it lacks. */
export function stackSecrets(dataDir: string, environment: NodeJS.ProcessEnv): StackSecrets {
  const folder = keptSecretsFolder(dataDir);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, ".gitignore"), "*\n");
  for (const [name, file] of Object.entries(SECRET_FILES)) {
    const keyId = name.endsWith("_KEYS") ? "local:" : "";
    const fresh = `${keyId}${randomBytes(32).toString("hex")}\n`;
    if (!existsSync(join(folder, file))) writeFileSync(join(folder, file), fresh, { mode: 0o600 });
  }

  const secrets = withKeptSecrets(dataDir, environment);
  const token = withKeptSecrets(dataDir, {}).key("SURGEGATE_TOKEN");
  const ownTokens = [
    `local:${TOKEN_ROLES.join("+")}:${token}`,
    `demo-shop:checkout:${secrets.key("SURGEGATE_SHOP_TOKEN")}`,
  ].join(",");
  const tokens = [secrets.optional("SURGEGATE_TOKENS"), ownTokens].filter(Boolean).join(",");
  // These throw if malformed, which is better now than from a part that has half started.
  parseTokens(tokens);
  parsePassKeys(secrets.key("SURGEGATE_PASS_KEYS"));
  parseInviteKeys(secrets.key("SURGEGATE_INVITE_KEYS"));

  const values = secrets.present(Object.keys(SECRET_FILES) as SecretName[]);
  const tokenFile = join(folder, SECRET_FILES.SURGEGATE_TOKEN);
  return { values: { ...values, SURGEGATE_TOKENS: tokens }, token, tokenFile, ownTokens };
}
