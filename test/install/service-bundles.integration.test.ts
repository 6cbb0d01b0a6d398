// Starts each service from its bundle alone, in a folder with no node_modules in it or above it.
import { globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Consumer, stringDeserializers } from "@platformatic/kafka";
import { describe, expect, it, onTestFinished } from "vitest";
import { allSecrets, imageFolder, startMachine } from "../../deploy/testing/containers.ts";
import { expectRewardToReachWallet } from "../../deploy/testing/purchase.ts";
import { startKafka } from "../../tools/stack/kafka.ts";
import { startMysql } from "../../tools/stack/mysql.ts";
import { scratchFolder, tokens } from "../support/fixtures.ts";
import { send } from "../support/http.ts";

const PORTS = { admitter: 8080, sidecar: 8081, ledger: 8082 };
const LIMIT_BYTES = 30_000_000;

const config = `
admitter: { url: "http://admitter:8080" }
sidecar: { url: "http://sidecar:8081" }
ledger: { url: "http://ledger:8082" }
redis: { url: "redis://redis:6379" }
campaigns:
  giveaway: { currency: JPY, budget: 1_000_000, cashback: 20% }
`;

function container(service, ...command) {
  return {
    name: service,
    target: service,
    args: [...command, "--data=/data"],
    env: { ...allSecrets, SURGEGATE_TOKEN: tokens.viewer },
    mounts: { "/etc/surgegate": "config", "/data": service },
  };
}

function serve(machine, service) {
  const port = PORTS[service];
  const served = container(service, "serve", service, `--port=${port}`);
  return machine.serve(served, { port, path: "/healthz" });
}

async function usersFirstEvent(brokers) {
  const client = { clientId: "test", groupId: "test", retries: 100, retryDelay: 500 };
  const consumer = new Consumer({
    ...client,
    bootstrapBrokers: brokers,
    deserializers: stringDeserializers,
  });
  try {
    const topics = ["surgegate.events"];
    const stream = await consumer.consume({ topics, mode: "earliest", autocommit: false });
    for await (const { value } of stream) if (value.includes("someone")) return JSON.parse(value);
  } finally {
    await consumer.close(true);
  }
}

describe.for(Object.keys(PORTS))("the bundle of the %s", (service) => {
  it("takes at most 30 MB, and has no node_modules", async () => {
    const folder = await imageFolder(service);
    const files = globSync("**", { cwd: folder });
    const bytes = files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
    expect(bytes).toBeLessThanOrEqual(LIMIT_BYTES);
    expect(files.filter((file) => file.includes("node_modules"))).toEqual([]);
  });

  it("has the licences of the packages inside, among which Miniflare is not", async () => {
    const file = join(await imageFolder(service), "dist/cli/licences.txt");
    const licences = readFileSync(file, "utf8");
    expect(licences).toMatch(/^## hono@.*\n\nMIT License/m);
    expect(licences).not.toContain("## miniflare@");
  });
});

describe("services started from their bundles", () => {
  it("book a reward, serve the console, and run the operator's commands", async () => {
    const machine = await startMachine(config);
    for (const service of ["ledger", "sidecar", "admitter"]) await serve(machine, service);
    await expectRewardToReachWallet(machine);

    expect((await send(machine.urlOf(8080), "/")).body).toContain("<script");
    for (const file of ["main.js", "main.css", "inter.woff2", "icon.svg"]) {
      expect((await send(machine.urlOf(8080), `/console/${file}`)).status).toBe(200);
    }

    const run = (...command) => machine.run(container(...command)).catch((failure) => failure);
    for (const service of Object.keys(PORTS)) {
      const { checks } = JSON.parse((await run(service, "doctor", "--json")).stdout);
      // This test runs no Envoy, and `doctor` is right to say so.
      const services = [{ problem: `the admitter's check "envoy" fails` }];
      expect(checks).toMatchObject({ services, config: [], redis: [], acl: [] });
    }
    expect((await run("ledger", "ledger", "verify")).stdout).toContain("The books balance.");
    const archive = join(machine.volume("backups"), "backup.tar.gz");
    expect(await run("ledger", "backup", archive)).toMatchObject({ exitCode: 0 });
    expect(await run("ledger", "gap")).toMatchObject({ exitCode: 0 });
  });

  it("book a reward in MySQL, and publish it to Kafka", { timeout: 300_000 }, async () => {
    const stores = new AsyncDisposableStack();
    onTestFinished(() => stores.disposeAsync());
    const folder = () => ({ dataDir: stores.use(scratchFolder()).path });
    const mysql = stores.adopt(await startMysql(folder()), (it) => it.stop());
    const kafka = stores.adopt(await startKafka(folder()), (it) => it.stop("SIGKILL"));

    const machine = await startMachine(
      `${config}database: { url: "${mysql.url}" }\nkafka: { brokers: ${JSON.stringify(kafka.brokers)} }`,
    );
    for (const service of ["ledger", "sidecar"]) await serve(machine, service);
    await expectRewardToReachWallet(machine);
    expect(await usersFirstEvent(kafka.brokers)).toMatchObject({ user_id: "someone" });
  });
});
