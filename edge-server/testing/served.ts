import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { secrets } from "../../test/support/fixtures.ts";
import { freePort, urlOf } from "../../tools/programs/ports.ts";
import { startServe } from "../../tools/stack/serve.ts";

/** The real command, with its config and data in `folder`. */
export async function serveEdgeIn(folder, config, { port = 0, env = {}, ...options } = {}) {
  const file = join(folder, "surgegate.yaml");
  writeFileSync(file, stringify(config));
  const ports = { port: port || (await freePort()), admin: await freePort() };
  const child = await startServe({
    name: "edge",
    port: ports.port,
    args: ["--config", file, "--data", folder, "--admin-port", String(ports.admin)],
    secrets: { ...secrets, TMPDIR: folder, ...env },
    ...options,
  });
  return { ...child, port: ports.port, url: urlOf(ports.port), adminUrl: urlOf(ports.admin) };
}
