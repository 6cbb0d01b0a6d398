import { mkdir } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { Gauge, Registry } from "@prometheus-io/client";
import { HTTPException } from "hono/http-exception";
import type { Config } from "../contracts/config/config.ts";
import type { Readiness } from "../contracts/messages/readiness.ts";
import { shareDataFolder } from "./data-folder-lock.ts";
import { type Api, createApi } from "./http/api.ts";
import { Auth } from "./http/auth.ts";
import { type Address, listen } from "./http/listen.ts";
import { isFromThisMachine, isLoopback } from "./http/loopback.ts";
import { problem, Refusal } from "./http/problem.ts";
import { followTokensFile } from "./identity/tokens-file.ts";
import { createLogger, type Logger } from "./log.ts";
import { Secrets } from "./secrets.ts";
import type { LoadedConfig, Service, ServiceContext, StartService } from "./service.ts";

const ANY_LOOPBACK_PORT = { host: "127.0.0.1", port: 0 };

export interface HostOptions {
  name: string;
  loaded: () => LoadedConfig;
  configRejection?: ServiceContext["configRejection"];
  dataDir: string;
  /** Where secrets are read from. */
  environment: NodeJS.ProcessEnv;
  address?: Address;
  log?: Logger;
  metrics?: Registry;
}

export interface RunningService {
  url: string;
  stop(): Promise<void>;
}

function answerError(error: Error, log: Logger): Response {
  if (error instanceof Refusal) return error.response;
  if (error instanceof HTTPException) return problem(error.status, "invalid_input", error.message);
  log.error({ err: error }, "a request failed");
  return problem(500, "internal_error", "the request failed; the service's log has the cause");
}

function readinessOf(service: Service, options: HostOptions): () => Promise<Readiness> {
  const { config: atStart } = options.loaded();
  return async () => {
    const { config, version } = options.loaded();
    const hasChanged = (key: keyof Config): boolean =>
      !isDeepStrictEqual(config[key], atStart[key]);
    return {
      ready: service.isReady?.() ?? true,
      checks: await service.checks(),
      configVersion: version,
      configRejected: options.configRejection?.() !== undefined,
      needsRestart: service.readAtStart?.filter(hasChanged) ?? [],
      nowMs: Date.now(),
    };
  };
}

function exportChecks(service: Service, metrics: Registry): void {
  new Gauge({
    name: "surgegate_check_ok",
    help: "1 while this check of /readyz passes.",
    labelNames: ["check"],
    registers: [metrics],
    async collect(): Promise<void> {
      for (const [check, isOk] of Object.entries(await service.checks())) {
        this.set({ check }, Number(isOk));
      }
    },
  });
}

function buildApp(service: Service, context: ServiceContext, options: HostOptions): Api {
  const readiness = readinessOf(service, options);
  const app = createApi();
  app.route("/", service.api);
  app.get("/healthz", (c) => c.json({ ok: true }));
  app.get("/readyz", async (c) => {
    const answer = await readiness();
    return c.json(answer, answer.ready ? 200 : 503);
  });
  // Metrics show what is left of each budget, so only a caller on this machine needs no token.
  const listensOnLoopback = isLoopback((options.address ?? ANY_LOOPBACK_PORT).host);
  const requireReader = context.auth.allow("viewer", "operator", "finance");
  app.on("GET", ["/metrics", "/openapi.json"], (c, next) =>
    listensOnLoopback && isFromThisMachine(c.req.raw) ? next() : requireReader(c, next),
  );
  app.get("/metrics", async (c) =>
    c.text(await context.metrics.metrics(), 200, { "content-type": context.metrics.contentType }),
  );
  app.openAPIRegistry.registerComponent("securitySchemes", "bearer", {
    type: "http",
    scheme: "bearer",
  });
  app.doc31("/openapi.json", {
    openapi: "3.1.0",
    info: { title: `Surgegate ${options.name}`, version: "1" },
    security: [{ bearer: [] }],
  });
  app.notFound((c) => problem(404, "not_found", `there is no ${c.req.method} at this path`));
  app.onError((error) => answerError(error, context.log));
  return app;
}

/**
 * Starts a service behind the probes, metrics and error handling that all of them share.
 *
 * @example await hostService(startAdmitter, { name: "admitter", loaded, dataDir, environment })
 */
export async function hostService(
  start: StartService,
  options: HostOptions,
): Promise<RunningService> {
  const { name, loaded, dataDir, address = ANY_LOOPBACK_PORT } = options;
  const { log = createLogger(name), metrics = new Registry() } = options;
  const { configRejection = (): undefined => undefined } = options;
  const secrets = new Secrets(options.environment);
  const auth = new Auth(secrets, () => loaded().config.console.oidc);
  const context = { loaded, configRejection, dataDir, secrets, auth, log, metrics };

  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  using starting = new DisposableStack();
  starting.use(shareDataFolder(dataDir));
  const service = await start(context);
  exportChecks(service, metrics);
  try {
    const listener = await listen(buildApp(service, context, options).fetch, address);
    const locks = starting.move();
    const tokensFile = followTokensFile(options.environment, log, (text) =>
      auth.tokens.replace(text),
    );
    return {
      url: listener.url,
      stop: async () => {
        using _locks = locks;
        await listener.close();
        await tokensFile?.stop();
        await service.stop();
      },
    };
  } catch (error) {
    await service.stop();
    throw error;
  }
}
