import { describe, expect, it } from "vitest";
import * as checks from "./checks.ts";
import { checkFleet, restartsNote } from "./fleet.ts";

const peer = { keyFingerprints: ["a:1111"], clockSkewMs: 0, configVersion: "v" };
const envoy = { ...peer, instance: "e1", reporting: true, lastSeenAt: "2026-12-04T00:00:00Z" };
const status = (changes): never =>
  ({ rooms: [{ name: "sale", worker: peer }], fleet: [envoy], signals: [], ...changes }) as never;
const problems = (faults) => faults.map(({ problem }) => problem);

describe("doctor", () => {
  it("finds an Envoy whose key has the Worker's id and another secret", () => {
    const fleet = [{ ...envoy, keyFingerprints: ["a:2222"] }];
    expect(problems(checks.checkKeys(status({ fleet })))).toContain(
      "Envoy e1 lacks the pass key a:1111, so it refuses every new pass",
    );
    expect(checks.checkKeys(status({}))).toEqual([]);
  });

  it("finds that neither the Worker nor Envoy has a key", () => {
    const none = { keyFingerprints: [] };
    const keyless = { rooms: [{ name: "sale", worker: none }], fleet: [{ ...envoy, ...none }] };
    expect(problems(checks.checkKeys(status(keyless)))).toEqual([
      "the Worker (sale) has no pass key, so its gated routes are closed",
      "Envoy e1 has no pass key, so its gated routes are closed",
    ]);
  });

  it("finds a clock that is off, in either direction", () => {
    const state = {
      services: [{ name: "ledger", value: { clockSkewMs: -3000 } }],
      admitter: { value: status({ fleet: [{ ...envoy, clockSkewMs: 9000 }] }) },
    };
    expect(problems(checks.checkClocks(state as never))).toEqual([
      "the clock of the ledger is -3.0 s off this machine's",
      "the clock of Envoy e1 is 9.0 s off the admitter's",
    ]);
  });

  it("finds an Envoy that has stopped reporting, or none at all", () => {
    const fleet = [envoy, { ...envoy, instance: "e2", reporting: false }];
    expect(problems(checkFleet(status({ fleet })))).toEqual([
      "Envoy e2 stopped reporting at 2026-12-04T00:00:00Z",
    ]);
    expect(problems(checkFleet(status({ fleet: [] })))).toEqual(["no Envoy has reported"]);
  });

  /** Each Envoy ran from one second to another. The present is second 1,000. */
  it.each([
    ["each was restarted", { a: [0, 900], b: [0, 910], c: [902, 1000], d: [912, 1000] }, []],
    ["the new one started first", { a: [0, 900], b: [870, 1000] }, []],
    ["one was restarted twice", { a: [0, 800], b: [802, 900], c: [902, 1000] }, []],
    ["only one of two came back", { a: [0, 900], b: [0, 910], c: [912, 1000] }, ["b"]],
    ["the new one fell silent too", { a: [0, 900], b: [902, 910] }, ["b"]],
    ["the other has long been running", { a: [0, 900], b: [500, 1000] }, ["a"]],
    ["the one that fell silent is the newer", { a: [890, 900], b: [880, 1000] }, ["a"]],
  ])("tells a replaced Envoy from a lost one when %s", (_, lives, lost) => {
    const fleet = Object.entries(lives).map(([instance, [from, to]]) => ({
      instance,
      reporting: to === 1000,
      lastSeenAt: new Date(to * 1000).toISOString(),
      uptimeMs: (to - from) * 1000,
    }));
    const named = problems(checkFleet(status({ fleet }))).map((text) => text.split(" ")[1]);
    expect(named).toEqual(lost);
    expect(restartsNote(status({ fleet }))?.includes("replaced a") ?? false).toBe(
      !lost.includes("a"),
    );
  });

  it("finds a signal with no data", () => {
    const signals = [
      { name: "cpu", health: "empty", problem: "the query gave no series" },
      { name: "disk", health: "ok", problem: null },
    ];
    expect(problems(checks.checkSignals(status({ signals })))).toEqual([
      "signal cpu: the query gave no series",
    ]);
  });

  it("tells a database that is behind from one that is ahead", () => {
    const fixFor = (value) => checks.checkMigrations({ value })[0]?.fix;
    expect(fixFor({ pending: ["2"], unknown: [] })).toMatch(/Start this version's ledger/);
    expect(fixFor({ pending: [], unknown: ["9"] })).toMatch(/Upgrade/);
    expect(fixFor({ pending: [], unknown: [] })).toBeUndefined();
  });
});
