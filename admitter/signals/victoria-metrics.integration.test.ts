import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { unpackAptPackages } from "../../tools/programs/apt.ts";
import { answersOk, startChild } from "../../tools/programs/child.ts";
import { cachedFolder } from "../../tools/programs/find.ts";
import { freePort } from "../../tools/programs/ports.ts";
import { readAt } from "../testing/signals.ts";

const [username, password] = ["surgegate", "pa:ss wörd"];
const headers = {
  authorization: `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`,
};
const folder = scratchFolder();
let url;
let server;

const read = (signal, credentials = { password }) =>
  readAt(url, { username, ...signal }, credentials);

/** Stores samples, each given as its age in seconds and its value. */
async function store(name, samples) {
  const body = samples
    .map(([age, value]) => `${name} ${value} ${Date.now() - age * 1000}\n`)
    .join("");
  const response = await fetch(`${url}/api/v1/import/prometheus`, {
    method: "POST",
    headers,
    body,
  });
  expect(response.status).toBe(204);
  await fetch(`${url}/internal/force_flush`, { headers });
}

/** What the server answers to a query that has none of the admitter's parameters. */
async function byDefault(query) {
  const { data } = await (await fetch(`${url}/api/v1/query?query=${query}`, { headers })).json();
  return data.result[0]?.value[1];
}

beforeAll(async () => {
  const unpacked = await cachedFolder("victoria-metrics-apt", (draft) =>
    unpackAptPackages(draft, { alone: ["victoria-metrics"] }),
  );
  const address = `127.0.0.1:${await freePort()}`;
  url = `http://${address}`;
  server = await startChild({
    name: "VictoriaMetrics",
    file: join(unpacked, "usr/bin/victoria-metrics"),
    args: [
      `-httpListenAddr=${address}`,
      `-storageDataPath=${folder.path}`,
      `-httpAuth.username=${username}`,
      `-httpAuth.password=${password}`,
      // The default is 30 s. With more, a slow test cannot outlast it.
      "-search.latencyOffset=4m",
    ],
    isReady: answersOk(`${url}/health`),
  });
}, 600_000);

afterAll(async () => {
  await server?.stop("SIGKILL");
  folder.remove();
});

it("gets the newest value, which the server holds back by default", async () => {
  await store("db_cpu", [
    [250, 0.2],
    [1, 0.9],
  ]);
  await expect.poll(() => byDefault("max(db_cpu)")).toBe("0.2");
  for (const query of ["max(db_cpu)", "db_cpu"]) {
    await expect
      .poll(() => read({ query, maxAge: "1h" }))
      .toMatchObject({ health: "ok", value: 0.9 });
  }
});

it("leaves a sample that is older than maxAge out of an expression", async () => {
  await store("frozen_cpu", [[20, 0.1]]);
  const query = "max(frozen_cpu)";
  await expect.poll(() => read({ query, maxAge: "1h" })).toMatchObject({ value: 0.1 });
  expect(await read({ query, maxAge: "10s" })).toMatchObject({ health: "empty" });
});

it("says that the password is wrong, without showing it", async () => {
  expect(await read({ query: "db_cpu" }, { password: "wrong" })).toEqual({
    health: "failed",
    value: null,
    problem: `${url} answered 401`,
  });
});
