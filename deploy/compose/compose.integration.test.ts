import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { parsePassKeys } from "../../contracts/tokens/keys.ts";
import { answersOk, startChild } from "../../tools/programs/child.ts";
import { freePort } from "../../tools/programs/ports.ts";
import { findEnvoy } from "../../tools/programs/envoy.ts";
import { parseTokens } from "../../contracts/tokens/api-tokens.ts";
import { packageFile } from "../../service/package-file.ts";
import { scratchFolder, tokens } from "../../test/support/fixtures.ts";
import { apiOf, send } from "../../test/support/http.ts";
import { allSecrets, startMachine } from "../testing/containers.ts";
import { expectRewardToReachWallet } from "../testing/purchase.ts";
import { compose } from "../testing/tools.ts";

const composeFile = packageFile("deploy/compose/compose.yaml");
const file = ["--file", composeFile, "--env-file", "/dev/null"];
const example = readFileSync(packageFile("deploy/compose/config/surgegate.yaml"), "utf8");
let services;

beforeAll(async () => {
  const args = [...file, "--profile", "*", "config", "--format", "json"];
  const { stdout, stderr } = await compose(args, { env: allSecrets });
  if (stderr !== "") throw new Error(stderr);
  ({ services } = JSON.parse(stdout));
});

function containerOf(name) {
  const { build, command, environment, volumes, tmpfs } = services[name];
  const mounts = [
    ...volumes.map(({ target, source }) => [target, basename(source)]),
    ...tmpfs.map((target) => [target, `${name}-tmpfs`]),
  ];
  return {
    name,
    target: build.target,
    args: command,
    env: environment,
    mounts: Object.fromEntries(mounts),
  };
}

function serve(machine, name) {
  const [probeUrl] = /http:[^']+/.exec(services[name].healthcheck.test.at(-1));
  const { port, pathname } = new URL(probeUrl);
  expect(services[name].ports).toMatchObject([{ target: Number(port) }]);
  return machine.serve(containerOf(name), { port, path: pathname });
}

async function startRenderedEnvoy(machine, adminPort) {
  const { command, working_dir, volumes, environment } = services.envoy;
  const folder = working_dir.replace(volumes[0].target, machine.volume(volumes[0].source));
  const envoy = await startChild({
    name: "Envoy",
    file: "env",
    args: ["-C", folder, await findEnvoy(), ...command.slice(1), "--disable-hot-restart"],
    env: environment,
    isReady: answersOk(`http://127.0.0.1:${adminPort}/ready`),
  });
  onTestFinished(() => envoy.stop());
}

describe("the compose file", () => {
  it("names a secret that is missing", async () => {
    const env = { ...allSecrets, SURGEGATE_DRAW_KEY: "" };
    const { failed, stderr } = await compose([...file, "config"], { env, reject: false });
    expect(failed).toBe(true);
    expect(stderr).toContain("SURGEGATE_DRAW_KEY");
  });

  it("takes the secrets that the guide's commands make", async () => {
    using scratch = scratchFolder();
    const guide = readFileSync(packageFile("docs/guides/deploy-services.md"), "utf8");
    for (const section of ["Make the secrets", "Docker Compose"]) {
      const [, commands] = new RegExp(`## ${section}.*?\`\`\`sh\n(.*?)\`\`\``, "s").exec(guide);
      await execa({ cwd: scratch.path })`sh -e -c ${commands}`;
    }

    const args = ["--file", composeFile, "--env-file", join(scratch.path, ".env"), "config"];
    const { envoy, sidecar } = parse((await compose(args)).stdout).services;
    expect(parsePassKeys(envoy.environment.SURGEGATE_PASS_KEYS)).toHaveLength(1);
    const name = basename(sidecar.environment.SURGEGATE_TOKENS_FILE);
    const tokensFile = join(scratch.path, "private/tokens", name);
    expect(parseTokens(readFileSync(tokensFile, "utf8"))).toHaveLength(3);
    // The containers' user can read the file, and no other user of the host can reach it.
    const modeOf = (path) => statSync(path).mode & 0o777;
    expect([modeOf(tokensFile), modeOf(join(scratch.path, "private"))]).toEqual([0o644, 0o700]);
  });

  it("lets Envoy start without the edge, and leave the owner of its volume alone", () => {
    expect(Object.keys(services.envoy.depends_on)).toEqual(["render"]);
    expect(services.envoy.volumes).toMatchObject([{ read_only: true, volume: { nocopy: true } }]);
  });

  it("publishes ports on loopback only, and none of Redis", () => {
    const published = Object.values(services).flatMap(({ ports = [] }) => ports);
    expect(new Set(published.map((port) => port.host_ip))).toEqual(new Set(["127.0.0.1"]));
    expect(services.redis.ports).toBeUndefined();
  });

  it("builds this version's images from the Dockerfile", () => {
    const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
    const { build, image } = services.render;
    expect(existsSync(join(build.context, build.dockerfile))).toBe(true);
    expect(image).toBe(`surgegate:${version}`);
    for (const target of ["edge", "admitter", "sidecar", "ledger", "reconcile"]) {
      expect(services[target].build).toEqual({ ...build, target });
      expect(services[target].image).toBe(`${image}-${target}`);
    }
  });

  it("runs, command by command, with its example config", async () => {
    const [port, adminPort] = [await freePort(), await freePort()];
    const machine = await startMachine(
      example
        .replace("host: 0.0.0.0", `port: ${port}, adminPort: ${adminPort}`)
        .replace("# reconcile:", "reconcile:")
        .replace(/^ {2}origin: .*\n/m, "")
        .replaceAll(/# (?=origin:|selfHosted:)/g, ""),
      { 10_000: port },
    );
    const tokensFile = join(machine.volume("tokens"), "SURGEGATE_TOKENS");
    writeFileSync(tokensFile, allSecrets.SURGEGATE_TOKENS);
    await machine.run(containerOf("render"));
    await startRenderedEnvoy(machine, adminPort);
    const serveAll = (names) => Promise.all(names.map((name) => serve(machine, name)));
    const [edge] = await serveAll(["edge", "admitter", "ledger"]);
    await serveAll(["sidecar", "reconcile"]);

    await expectRewardToReachWallet(machine);
    const admitter = apiOf(machine.urlOf(8080), tokens.viewer);
    await expect.poll(async () => (await admitter.get("/v1/status")).fleet).toHaveLength(1);
    const statusOf = async (path) => (await send(`http://127.0.0.1:${port}`, path)).status;
    expect([await statusOf("/pay/1"), await statusOf("/sale/")]).toEqual([200, 403]);

    const visit = async (path) =>
      (await send(`http://127.0.0.1:${port}`, path, { headers: { host: "shop.example" } })).status;
    await expect.poll(() => visit("/sale/")).toBe(200);

    const headers = { authorization: `Bearer ${tokens.viewer}` };
    const control = () => send(machine.urlOf(8787), "/.surgegate/control/rooms", { headers });
    const answers = async () => [
      (await send(machine.urlOf(8080), "/v1/status", { headers })).status,
      (await control()).status,
    ];
    expect(await answers()).toEqual([200, 403]);
    writeFileSync(tokensFile, `shop:checkout:${tokens.checkout}`);
    await expect.poll(answers).toEqual([401, 401]);

    await edge.stop("SIGKILL");
    expect([await visit("/pay/1"), await visit("/sale/")]).toEqual([200, 503]);

    const [, ...admin] = services["envoy-admin"].entrypoint;
    const localAdmin = admin.map((arg) => arg.replace("9901", adminPort));
    await execa(process.execPath, [...localAdmin, "runtime_modify?surgegate.enabled=0"]);
    await expect.poll(() => statusOf("/sale/")).toBe(200);
  });
});
