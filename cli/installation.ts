// How a command reaches a live installation: a deployed one, or the one that `up` is running.
import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { z } from "zod";
import type { Config } from "../contracts/config/config.ts";
import { hostOfUrl, LOCAL_HOSTS } from "../contracts/config/hosts.ts";
import { messageOf, SurgegateError } from "../contracts/errors.ts";
import { addressesFile, withKeptSecrets } from "../tools/stack/data-folder.ts";
import { loadConfig } from "../service/config/load.ts";
import { problemSchema } from "../service/http/problem.ts";
import type { Secrets } from "../service/secrets.ts";
import type { LoadedConfig } from "../service/service.ts";
import { configCommand, type ConfigOptions, dataOption } from "./program.ts";
import { blockedByCloudflare, joinUrl, USER_AGENT } from "../service/http/outgoing.ts";

const TIMEOUT_MS = 10_000;

export type ServiceName = "admitter" | "sidecar" | "ledger" | "reconcile";

export interface InstallationOptions extends ConfigOptions {
  data: string;
  json?: boolean;
}

/** What runs the Worker: `surgegate up`, which runs Envoy too, `surgegate serve edge`, or Cloudflare. */
export type WorkerHost = "up" | "serve" | "cloudflare";

export interface Installation {
  workerHost: WorkerHost;
  loaded: LoadedConfig;
  secrets: Secrets;
  dataDir: string;
  /** Sends a GET, or a POST of `body`, with the token in SURGEGATE_TOKEN, and parses the answer. */
  call: <Answer>(
    service: ServiceName,
    path: string,
    schema: z.ZodType<Answer>,
    body?: object,
  ) => Promise<Answer>;
}

/** A command that takes `--config`, `--data` and `--json`. Its action calls `openInstallation`. */
export function installationCommand(name: string, description: string): Command {
  return configCommand(name, description)
    .addOption(dataOption())
    .option("--json", "print the result as JSON");
}

export function isOnThisMachine(url: string | undefined): boolean {
  return url !== undefined && LOCAL_HOSTS.includes(hostOfUrl(url));
}

function deployedWorkerHost({ edge }: Config): WorkerHost {
  return edge.selfHosted !== undefined || isOnThisMachine(edge.url) ? "serve" : "cloudflare";
}

export async function openInstallation(options: InstallationOptions): Promise<Installation> {
  // `up` writes the addresses of the services that it starts into its data folder.
  const localAddresses = addressesFile(options.data);
  const overlay = options.overlay ?? (existsSync(localAddresses) ? localAddresses : undefined);
  const loaded = await loadConfig({ config: options.config, overlay });
  const workerHost = overlay === localAddresses ? "up" : deployedWorkerHost(loaded.config);
  const secrets = withKeptSecrets(options.data, process.env);

  const call: Installation["call"] = async (service, path, schema, body) => {
    const url = loaded.config[service]?.url;
    if (url === undefined) {
      throw new SurgegateError(
        "no_address",
        `the ${service} has no address: "surgegate up" is not running on the data folder ` +
          `${options.data}, and the config sets no ${service}.url`,
      );
    }
    const response = await fetch(joinUrl(url, path), {
      ...(body && { method: "POST", body: JSON.stringify(body) }),
      headers: {
        authorization: `Bearer ${secrets.optional("SURGEGATE_TOKEN") ?? ""}`,
        "content-type": "application/json",
        "user-agent": USER_AGENT,
      },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error: Error) => {
      const why = messageOf(error.cause ?? error);
      throw new SurgegateError("unreachable", `the ${service} does not answer: ${why}`);
    });

    const json: unknown = await response.json().catch(() => undefined);
    const blocked = blockedByCloudflare(response);
    if (blocked !== undefined) {
      throw new SurgegateError("unreachable", `the ${service} does not answer: ${blocked}`);
    }
    const answer = schema.safeParse(json);
    // A service that is not ready answers /readyz with 503, and with the checks that say why.
    if ((response.ok || response.status === 503) && answer.success) return answer.data;
    const { code = "unexpected_answer", detail = `HTTP ${response.status}, not our API's answer` } =
      problemSchema.safeParse(json).data ?? {};
    const why = code === "unauthorized" ? "set SURGEGATE_TOKEN to one of its tokens" : detail;
    throw new SurgegateError(code, `the ${service} refused: ${why}`);
  };
  return { workerHost, loaded, secrets, dataDir: options.data, call };
}
