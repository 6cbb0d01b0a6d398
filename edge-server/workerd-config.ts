// workerd's own config, in Cap'n Proto's text format. It names the secrets and holds none.
import { getCACertificates } from "node:tls";
import { COMPATIBILITY_DATE, OBJECT_CLASSES } from "../edge-worker/index.ts";

export interface WorkerdConfig {
  /** Such as `127.0.0.1:8787`. */
  publicAddress: string;
  /** The paths of two Unix sockets. workerd listens on the first, and calls the second. */
  statsSocket: string;
  tokensSocket: string;
  storageFolder: string;
  /** The environment variables that the Worker gets. */
  variables: string[];
}

/** A JSON string with no control character but a line break is also one of Cap'n Proto. */
const text = (value: string): string => JSON.stringify(value);

function bindings(variables: string[]): string[] {
  return [
    ...Object.entries(OBJECT_CLASSES).map(
      ([name, className]) => `(name = ${text(name)}, durableObjectNamespace = ${text(className)})`,
    ),
    ...variables.map((name) => `(name = ${text(name)}, fromEnvironment = ${text(name)})`),
    '(name = "TOKENS_FILE", service = "tokens")',
  ];
}

/** `uniqueKey` names the objects' folder and decides their ids, so another would lose the rooms. */
const namespaces = Object.values(OBJECT_CLASSES).map(
  (name) => `(className = "${name}", uniqueKey = "surgegate-${name}", enableSql = true)`,
);

/** The Worker's code must be beside the config, as worker.js. */
export function workerdConfig(config: WorkerdConfig): string {
  // A small image has no system certificates, and Node's include those of NODE_EXTRA_CA_CERTS.
  const authorities = getCACertificates().map(text);
  return `using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  services = [
    (name = "surgegate", worker = (
      modules = [(name = "worker.js", esModule = embed "worker.js")],
      compatibilityDate = ${text(COMPATIBILITY_DATE)},
      bindings = [${bindings(config.variables).join(", ")}],
      durableObjectNamespaces = [${namespaces.join(", ")}],
      durableObjectStorage = (localDisk = "storage"),
    )),
    (name = "storage", disk = (path = ${text(config.storageFolder)}, writable = true)),
    (name = "tokens", external = (address = ${text(`unix:${config.tokensSocket}`)}, http = ())),
    (name = "internet", network = (
      allow = ["public", "private", "240.0.0.0/4"],
      tlsOptions = (trustBrowserCas = true, trustedCertificates = [${authorities.join(", ")}]),
    )),
  ],
  sockets = [
    (name = "public", address = ${text(config.publicAddress)}, http = (),
      service = (name = "surgegate", entrypoint = "selfHosted")),
    (name = "stats", address = ${text(`unix:${config.statsSocket}`)}, http = (),
      service = (name = "surgegate", entrypoint = "selfHostedStats")),
  ],
);
`;
}
