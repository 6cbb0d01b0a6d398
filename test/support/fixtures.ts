import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type ConfigInput, configSchema } from "../../contracts/config/config.ts";
import { vectorKeys } from "../../contracts/vectors/passes.ts";

/** A folder that `using` or `remove()` deletes. */
export function scratchFolder() {
  const path = mkdtempSync(join(tmpdir(), "surgegate-"));
  const remove = () => rmSync(path, { recursive: true, force: true });
  return { path, remove, [Symbol.dispose]: remove };
}

/** A config as the loader would give it, with no file. */
export function loadedConfig(input: ConfigInput, directory = tmpdir()) {
  return { config: configSchema.parse(input), directory, version: "test" };
}

export const tokens = {
  all: "token-with-every-role-0123456789abcdef",
  checkout: "token-of-a-checkout-0123456789abcdef",
  viewer: "token-of-a-viewer-0123456789abcdef",
  operator: "token-of-an-operator-0123456789abcdef",
  finance: "token-of-finance-0123456789abcdef",
  bypass: "token-of-a-monitor-0123456789abcdef",
};

export const secrets = {
  SURGEGATE_PASS_KEYS: vectorKeys,
  SURGEGATE_INVITE_KEYS: "first:invite-key-for-tests-0123456789abcdef",
  SURGEGATE_CONTROL_KEY: "control-key-for-tests-0123456789abcdef",
  SURGEGATE_DRAW_KEY: "draw-key-for-tests-0123456789abcdef",
  SURGEGATE_TOKENS: [
    `all:checkout+viewer+operator+finance:${tokens.all}`,
    `shop:checkout:${tokens.checkout}`,
    `wallboard:viewer:${tokens.viewer}`,
    `on-call:operator:${tokens.operator}`,
    `accounts:finance:${tokens.finance}`,
    `uptime:bypass:${tokens.bypass}`,
  ].join(","),
};
