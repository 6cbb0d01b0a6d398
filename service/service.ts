// What a Node service is given, and what it gives back. `host.ts` does the rest.
import type { Registry } from "@prometheus-io/client";
import type { Config } from "../contracts/config/config.ts";
import type { Api } from "./http/api.ts";
import type { Auth } from "./http/auth.ts";
import type { Logger } from "./log.ts";
import type { Secrets } from "./secrets.ts";

export interface LoadedConfig {
  config: Config;
  /** Files that the config names are relative to this folder. */
  directory: string;
  /** A short digest of the settings. */
  version: string;
}

export interface ServiceContext {
  /**
   * The config in force. A reload replaces it, so call this at each use and do not keep the result.
   */
  loaded: () => LoadedConfig;
  /** Why the config file's present content is not in force, one problem a line, if it is not. */
  configRejection: () => string | undefined;
  /** The data folder, which already exists. Other services may share it. */
  dataDir: string;
  secrets: Secrets;
  auth: Auth;
  log: Logger;
  /** The registry behind `/metrics`. Every metric's name starts with `surgegate_`. */
  metrics: Registry;
}

export interface Service {
  api: Api;
  /** Shown by `/readyz`. A failed check marks a dependency as down, and the service stays ready. */
  checks(): Record<string, boolean> | Promise<Record<string, boolean>>;
  /** False makes `/readyz` answer 503. It is for a fault of the service itself, not of a dependency. */
  isReady?(): boolean;
  /** The sections of the config whose changes need a restart. */
  readAtStart?: (keyof Config)[];
  /** Called once the last request has been answered. */
  stop(): Promise<void>;
}

export type StartService = (context: ServiceContext) => Promise<Service>;
