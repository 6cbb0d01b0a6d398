// Books in a real MySQL and a real PostgreSQL are backed up and restored with each server's own
// tools, by the commands of the guide.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { execa } from "execa";
import { shellBlocks, shellIn } from "../guides/guide.ts";
import { mysqlClient, mysqlForTests } from "../support/mysql.ts";
import { askPostgres, postgresClient, postgresForTests } from "../support/postgres.ts";
import { PENDING, startInstallation } from "./installation.ts";

const MYSQL = {
  leftOut: "mysql",
  server: mysqlForTests(),
  guide: shellBlocks("guides/backup.md", "MySQL and other tools"),
  programs: ["mysql", "mysqldump"],
  client: mysqlClient,
  async empty(server) {
    const [program, ...args] = await mysqlClient("mysql", server);
    await execa(program, [
      ...args,
      "--execute",
      "drop database surgegate; create database surgegate",
    ]);
  },
};

const POSTGRES = {
  leftOut: "postgres",
  server: postgresForTests(),
  guide: shellBlocks("guides/backup.md", "PostgreSQL"),
  programs: ["psql", "pg_dump"],
  client: postgresClient,
  empty: ({ url }) => askPostgres(url, "drop schema public cascade; create schema public"),
};

/** A campaign of JPY 100,000 grants JPY 60,000 after the dump, and its services are then stopped. */
async function stoppedWithGap({ server, guide, programs, client }) {
  const site = await startInstallation({}, { database: { url: server.url } });
  const shell = await shellIn(site.folder);
  for (const name of programs) {
    const script = `#!/bin/sh\nexec ${(await client(name, server)).join(" ")} "$@"\n`;
    writeFileSync(join(site.folder, ".bin", name), script, { mode: 0o755 });
  }
  const run = async (block) => {
    const { exitCode, all } = await shell(block);
    expect(exitCode, all).toBe(0);
    return all;
  };
  await run(guide[0]);
  expect(await site.buy(1, 6)).toBe(60_000);
  await site.booked();
  const events = await site.events();
  await site.stop();
  return { ...site, run, events };
}

describe.each([MYSQL, POSTGRES])("books in $leftOut", (database) => {
  const [, loadAndDeclare] = database.guide;
  const [load] = loadAndDeclare.split("\n");
  beforeEach(() => database.empty(database.server));

  it("accounts for the gap from Redis, and grants JPY 100,000 in all", async () => {
    const site = await stoppedWithGap(database);
    await site.run(loadAndDeclare);
    await site.start();
    await site.closed();
    expect(await site.buy(7, 20)).toBe(40_000);
    expect(await site.wallet("u6")).toEqual({ accrued: 0, credited: 10_000 });
    expect(await site.verify()).toEqual([]);
    expect((await site.backUp()).leftOut).toEqual([database.leftOut]);
  });

  it("holds with Redis gone, until it has the events", async () => {
    const site = await stoppedWithGap(database);
    await site.redis.flushall();
    await site.run(loadAndDeclare);
    await site.start();
    await site.held();
    expect(await site.askOnce("new")).toEqual(PENDING);

    site.write("events.jsonl", JSON.stringify({ events: site.events }));
    await site.run('surgegate gap close --events events.jsonl --reason "the whole topic"');
    expect(await site.buy(1, 6)).toBe(60_000);
    expect(await site.buy(7, 20)).toBe(30_000);
    expect(await site.status()).toMatchObject({ granted: 90_000, stranded: 10_000 });
    expect(await site.verify()).toEqual([]);
  });

  it("does not trust a Redis that was loaded from the restored books before the declaration", async () => {
    const site = await stoppedWithGap(database);
    await site.redis.flushall();
    await site.run(load);
    await site.start();
    await site.status();
    await site.booked();
    await site.declare();
    await site.held();
    expect(await site.askOnce("new")).toEqual(PENDING);
    await site.closeGap({ granted: { giveaway: 60_000 } });
    expect(await site.buy(7, 20)).toBeLessThanOrEqual(40_000);
  });
});
