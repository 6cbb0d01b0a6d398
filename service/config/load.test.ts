import { describe, expect, it } from "vitest";
import { parseConfig } from "./load.ts";

const parse = (text, overlay?) =>
  parseConfig([{ file: "a.yaml", text }, ...(overlay ? [{ file: "b.yaml", text: overlay }] : [])]);

function problemsOf(text, overlay?) {
  try {
    parse(text, overlay);
  } catch (error) {
    return error.message.split("\n");
  }
  return [];
}

const campaign = (line) => `campaigns:\n  c:\n    currency: JPY\n    cashback: 20%\n    ${line}\n`;

const source = (keys) => `reconcile: { sources: { a: { side: bank, files: a, ${keys} } } }`;

const gatedAbove = (gated, core) =>
  `rooms: { a: {} }\nroutes: [{ ${gated}, class: browse, room: a }, { ${core}, class: core }]`;

describe("reading a config", () => {
  it("fills in defaults", () => {
    const { config } = parse("rooms: { sale: {} }");
    expect(config.rooms.sale).toMatchObject({ passTtlMs: 900_000, claimWindowMs: 300_000 });
    expect(config.targets.latencyP99Ms).toBeNull();
    expect(config.mode).toBe("enforce");
  });

  it.each(["10000000000", "10_000_000_000", "10,000,000,000", "1e10"])("reads %s", (written) => {
    const { config } = parse(campaign(`budget: ${written}`));
    expect(config.campaigns.c.budget).toBe(10_000_000_000);
  });

  it.each(["-1", "1.5", "10,00", "9007199254740993", "lots", ".inf"])("refuses %s", (written) => {
    expect(problemsOf(campaign(`budget: ${written}`))[0]).toMatch(
      /^a.yaml:5:13 campaigns.c.budget/,
    );
  });

  it.each([
    ["redis", "redis://:hunter2@cache:6379", "SURGEGATE_REDIS_PASSWORD"],
    ["redis", "rediss://app:hunter2/#@cache", "SURGEGATE_REDIS_PASSWORD"],
    ["database", "mysql://app@server:hunter2@db/books", "SURGEGATE_DATABASE_PASSWORD"],
    ["database", "postgres://app:hunter2@db/books", "SURGEGATE_DATABASE_PASSWORD"],
    ["database", "mysql://app@db/books?password=hunter2", "SURGEGATE_DATABASE_PASSWORD"],
  ])("refuses the password in the %s URL %s, without repeating it", (store, url, variable) => {
    const problems = problemsOf(`${store}: { url: "${url}" }`).join("\n");
    expect(problems).toContain(`set it in the environment variable ${variable}`);
    expect(problems).not.toContain("hunter2");
  });

  it("takes a store's URL that names only a user", () => {
    const text =
      'redis: { url: "redis://app@[::1]:6379" }\ndatabase: { url: "mysql://app@db:3306/a" }';
    expect(problemsOf(text)).toEqual([]);
  });

  it("gives one version to every layout of the same settings", () => {
    const saved = "# Sale\r\nrooms:\r\n  sale:\r\n    passTtl: 900s\r\n";
    expect(parse(saved).version).toBe(parse("rooms: { sale: {} }").version);
    expect(parse("rooms: { sale: { passTtl: 1m } }").version).not.toBe(parse(saved).version);
  });

  it("reports every problem in one run, each with its place and its fix", () => {
    const text = [
      "mode: shadwo",
      "routes:",
      "  - { path: /sale/*, class: browse, room: sail }",
      "  - { path: /sale/checkout, class: checkout }",
      "  - { path: /pay/* }",
      "rooms:",
      "  sale:",
      "    pasTtl: 15m",
      "    claimWindow: 300",
    ].join("\n");
    expect(problemsOf(text)).toEqual([
      'a.yaml:1:7 mode: unknown value "shadwo"; did you mean "shadow"?',
      'a.yaml:3:43 routes[0].room: no room "sail" under rooms; did you mean "sale"?',
      'a.yaml:4:5 routes[1]: a checkout route needs a room; add "room: NAME"',
      "a.yaml:4:13 routes[1].path: never matches, because /sale/* comes first; move it above that route",
      "a.yaml:5:5 routes[2].class: expected one of core, checkout, browse, open",
      'a.yaml:8:5 unknown key "pasTtl"; did you mean "passTtl"?',
      "a.yaml:9:18 rooms.sale.claimWindow: expected a duration with its unit, such as 40ms, 30s, 15m, 2h or 7d",
    ]);
  });

  it("checks keys against each other although their siblings are malformed", () => {
    const text = [
      "targets: { signals: [{ name: cpu, prometheus: nowhere, query: up, limit: 65, maxAge: 5 }] }",
      "rooms: { a: { renewUpTo: 1m, claimWindow: 5 } }",
      "campaigns:",
      "  c: { currency: JPY, budget: lots, startsAt: 2027-02-01 0:00Z, endsAt: 2027-01-01 0:00Z }",
    ].join("\n");
    const keys = problemsOf(text).map((problem) => /(\w+): /.exec(problem)[1]);
    expect(keys.join(" ")).toBe("prometheus limit maxAge renewUpTo claimWindow budget endsAt");
  });

  it("keeps the leading zeros of a code that has no quotes", () => {
    const { config } = parse(source("format: csv, only: { store: 001 }"));
    expect(config.reconcile.sources.a.only).toEqual({ store: ["001"] });
  });

  it.each([
    ["", /^a.yaml:1:1 expected keys/],
    ["mode: off\nmode: off", /^a.yaml:2:1 this key is given twice/],
    ["rooms:\n\tsale: {}", /^a.yaml:2:1 .*tabs/],
    ["limits: { requestsPerSecond: 5,000 }", /^a.yaml:1:32 .*a comma ends the value/],
    ["rooms: { a: { admitPerSecond: { min: 9, max: 2 } } }", /^a.yaml:1:38 .*lower it to max/],
    ["rooms: { a: { cookie: x }, b: { cookie: x } }", /^a.yaml:1:41 .*another room/],
    ["admitter: { url: 'http://me:secret@host' }", /leave the user and password out/],
    [
      "reconcile: { payouts: { zengin: { clientName: 株式会社 } } }",
      /clientName: a bank takes only/,
    ],
    ["rooms: { a: { admitPerSecond: 50 } }", /its keys: fixed, min/],
    [source("format: zengin, encoding: sjis"), /"encoding"; it belongs to another format/],
    [source("format: csv, columns: { transactionId: id }"), /did you mean "transactionSn"/],
    ["backend: http://site/app", /^a.yaml:1:10 .*no path/],
    [
      gatedAbove('host: "*.a.example", path: /*', "host: www.a.example, path: /pay/*"),
      /never matches/,
    ],
    [gatedAbove("path: /Pay/*", "path: /pay/charge"), /never matches/],
    ["rooms: { a b: {} }", /^a.yaml:1:10 .*a name has/],
  ])("explains %j", (text, expected) => {
    expect(problemsOf(text)).toContainEqual(expect.stringMatching(expected));
  });

  it("adds an overlay's signals to the file's", () => {
    const signal = (name) =>
      `targets: { signals: [{ name: ${name}, prometheus: "http://p", query: up, limit: 0.5 }] }`;
    const { signals } = parse(signal("disk"), signal("cpu")).config.targets;
    expect(signals.map(({ name }) => name)).toEqual(["disk", "cpu"]);
  });

  it("merges an overlay, and names the file that has the problem", () => {
    const base = "limits: { requestsPerSecond: 7 }";
    const { limits } = parse(base, "limits: { perPass: { burst: 3 } }").config;
    expect(limits).toMatchObject({ requestsPerSecond: 7, perPass: { burst: 3 } });
    expect(problemsOf(base, "limits: { requestsPerSecond: 0 }")[0]).toMatch(/^b.yaml:1:30/);
    expect(problemsOf("limits: { x: 1 }", "limits: {}")[0]).toMatch(/^a.yaml:1:11/);
  });
});
