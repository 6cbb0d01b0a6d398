import { describe, expect, it } from "vitest";
import * as checks from "./checks.ts";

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
    expect(problems(checks.checkFleet(status({ fleet })))).toEqual([
      "Envoy e2 stopped reporting at 2026-12-04T00:00:00Z",
    ]);
    expect(problems(checks.checkFleet(status({ fleet: [] })))).toEqual(["no Envoy has reported"]);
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
