import { join } from "node:path";
import type { Command } from "commander";
import { parsedBy, positive } from "../program.ts";
import {
  runUntilStopped,
  serveCommandWith,
  type ServeOptions,
  serverCommand,
  serviceCommand,
} from "./serve-service.ts";

interface ShopOptions extends ServeOptions {
  capacity: number;
  unprotected?: boolean;
}

async function serveEdge(options: ServeOptions): Promise<void> {
  const { loadConfig } = await import("../../service/config/load.ts");
  const { Secrets } = await import("../../service/secrets.ts");
  const { startEdge } = await import("../../tools/stack/edge.ts");
  const { renderWorker } = await import("../../render/worker.ts");
  const { followTokensFile } = await import("../../service/identity/tokens-file.ts");
  const { createLogger } = await import("../../service/log.ts");
  const files = await renderWorker(await loadConfig(options));
  const secrets = new Secrets(process.env).present([
    "SURGEGATE_PASS_KEYS",
    "SURGEGATE_INVITE_KEYS",
    "SURGEGATE_CONTROL_KEY",
    "SURGEGATE_TOKENS",
    "SURGEGATE_TURNSTILE_SECRET",
    "SURGEGATE_MODE",
  ]);
  const dataDir = join(options.data, "edge");
  let tokens = secrets.SURGEGATE_TOKENS ?? "";
  const tokensFile = followTokensFile(process.env, createLogger("edge"), (text) => (tokens = text));
  const currentTokens = tokensFile && ((): string => tokens);
  const edge = { files, secrets, currentTokens, dataDir, port: options.port };
  await runUntilStopped("edge", () => startEdge(edge)).finally(() => tokensFile?.stop());
}

export function serveCommand(): Command {
  return serveCommandWith(
    serviceCommand("admitter", async () => {
      return (await import("../../admitter/index.ts")).startAdmitter;
    }),
    serviceCommand("sidecar", async () => {
      return (await import("../../budget/sidecar/index.ts")).startSidecar;
    }),
    serviceCommand("ledger", async () => {
      return (await import("../../budget/ledger/index.ts")).startLedger;
    }),
    serviceCommand("reconcile", async () => {
      return (await import("../../reconcile/index.ts")).startReconcile;
    }),
    serverCommand("edge").action(serveEdge),
    serviceCommand("shop", async (options: ShopOptions) => {
      return (await import("../../tools/demo-shop/shop.ts")).shopService(options);
    })
      .option("--capacity <units>", "requests a second; a checkout is 5", parsedBy(positive), 500)
      .option("--unprotected", "keep the budget in the shop, as a naive one would"),
  );
}
