// Stands in for a container engine. It runs a container's own command and environment as a process,
// with a folder for each volume, and a free loopback port for each address.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, onTestFinished } from "vitest";
import { bundleService } from "../../tools/build/service-bundle.ts";
import { answersOk, startChild } from "../../tools/programs/child.ts";
import { freePort } from "../../tools/programs/ports.ts";
import { startRedis } from "../../tools/stack/redis.ts";
import { packageFile } from "../../service/package-file.ts";
import { startBackend } from "../../test/support/backend.ts";
import { scratchFolder, secrets } from "../../test/support/fixtures.ts";

export const allSecrets = {
  ...secrets,
  SURGEGATE_LAKE_KEY: "lake-key-for-tests-0123456789abcdef",
};

/** The image's WORKDIR. */
const CONFIG_FOLDER = "/etc/surgegate";
const SERVICE_PORTS = [8080, 8081, 8082, 8083, 8787, 8788];

const images = scratchFolder();
const bundled = new Set();
afterAll(images.remove);

/** What the image of a Dockerfile target holds. With no target, the checkout stands in for it. */
export async function imageFolder(target) {
  if (target === undefined) return packageFile(".");
  const folder = join(images.path, target);
  if (!bundled.has(target)) await bundleService(target, folder);
  bundled.add(target);
  return folder;
}

/**
 * Everything that it starts is stopped when the test ends. A container is
 * `{ name, target, args, env, mounts }`, where `mounts` names the volume at each path.
 */
export async function startMachine(configText, otherPorts = {}) {
  const scratch = scratchFolder();
  const started = new AsyncDisposableStack();
  onTestFinished(() => started.disposeAsync());
  started.use(scratch);

  function volume(name) {
    mkdirSync(join(scratch.path, name), { recursive: true });
    return join(scratch.path, name);
  }

  const redis = started.adopt(await startRedis({ dataDir: volume("redis") }), (it) => it.stop());
  const backend = started.adopt(await startBackend(), (it) => it.stop());
  const ports = { ...otherPorts, 6379: redis.port };
  for (const port of SERVICE_PORTS) ports[port] = await freePort();
  const urlOf = (port) => `http://127.0.0.1:${ports[port]}`;

  // Any other address, such as the edge's, leads to the stand-in backend.
  const local = configText.replaceAll(
    /\b(https?|redis):\/\/[\w.-]+(?::(\d+))?/g,
    (_, scheme, port) => (port in ports ? `${scheme}://127.0.0.1:${ports[port]}` : backend.url),
  );
  writeFileSync(join(volume("config"), "surgegate.yaml"), local);

  async function commandOf({ target, args, env = {}, mounts }) {
    const mounted = (path) => {
      const mount = Object.keys(mounts).find((it) => `${path}/`.startsWith(`${it}/`));
      if (mount === undefined) throw new Error(`${path} is not on a volume`);
      return volume(mounts[mount]) + path.slice(mount.length);
    };
    const localArgs = args.map((arg) =>
      arg
        .replace("host=0.0.0.0", "host=127.0.0.1")
        .replace(/(?<=^--(?:admin-)?port=)\d+/, (port) => ports[port])
        .replace(/(?<==)\/.*/, mounted),
    );
    const localEnv = Object.entries(env).map(([name, value]) => [
      name,
      name.endsWith("_FILE") ? mounted(value) : value,
    ]);
    const surgegate = join(await imageFolder(target), "bin/surgegate.js");
    const inFolder = ["-C", mounted(CONFIG_FOLDER), process.execPath];
    return {
      file: "env",
      args: [...inFolder, surgegate, ...localArgs],
      env: Object.fromEntries(localEnv),
    };
  }

  return {
    volume,
    urlOf,
    backend,
    /** Waits until `probe`, which is `{ port, path }`, answers. */
    serve: async (container, probe) => {
      const isReady = answersOk(urlOf(probe.port) + probe.path);
      const command = await commandOf(container);
      const child = await startChild({ name: container.name, ...command, isReady });
      started.defer(() => child.stop());
      return child;
    },
    run: async (container) => {
      const { file, args, env } = await commandOf(container);
      return execa(file, args, { env });
    },
  };
}
