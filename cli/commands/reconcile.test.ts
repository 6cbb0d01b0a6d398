import { statSync } from "node:fs";
import { expect, it } from "vitest";
import { accountStatement } from "../../tools/sample-payments/zengin-files.ts";
import { balance, camt, entry } from "../../reconcile/testing/camt.ts";
import { DAY, reconcileFixture, sale } from "../../reconcile/testing/fixture.ts";
import { surgegate } from "../../test/support/cli.ts";

it("inspects bank files by their content, with no config, and says which control fails", async () => {
  const fixture = reconcileFixture();
  const inspect = (name) =>
    surgegate(["reconcile", "inspect", name, "--json"], { cwd: fixture.folder });

  const good = await inspect(
    fixture.write("a.xml", accountStatement(DAY, 0, [{ reference: "A", amount: 5 }])),
  );
  expect(good).toMatchObject({
    exitCode: 0,
    stdout: '{"format":"zengin-03","records":1,"credits":{"JPY":5},"debits":{}}',
  });
  const bad = await inspect(
    fixture.write("b.txt", camt("053", [balance("OPBD", 0), balance("CLBD", 4), entry(5)])),
  );
  expect(bad).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^b\.txt:5: the balance check fails/),
  });
  expect(JSON.parse(bad.stdout).records).toBe(1);
  expect(await inspect(fixture.write("c.csv", "a,b"))).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("--source NAME"),
  });
});

it(
  "runs a night in any machine's time zone, then shows and resolves its case",
  { timeout: 600_000 },
  async () => {
    const fixture = reconcileFixture();
    fixture.write("surgegate.yaml", JSON.stringify(fixture.input));
    const rows = [
      sale("first", 1, { paidAt: `${DAY} 00:00:00` }),
      sale("next", 2, { paidAt: `${DAY}T15:00:00Z` }),
    ];
    fixture.platform([...rows, sale("odd", 100)]);
    const journal = fixture.journal([...rows, sale("odd", 101)], DAY);
    const env = { ...fixture.environment, TZ: "Pacific/Kiritimati" };
    const command = (...args) => surgegate(["reconcile", ...args], { cwd: fixture.folder, env });

    expect((await command("inspect", journal, "--source", "tills")).stdout).toContain(
      "Credits  JPY 104",
    );
    const run = await command("--day", DAY, "--json");
    expect(JSON.parse(run.stdout).runs[0].classes).toMatchObject({
      matched: { sums: { JPY: 1 } },
      not_due: { sums: { JPY: 2 } },
    });
    expect(statSync(`${fixture.folder}/.surgegate/reconcile/desk.sqlite`).mode & 0o007).toBe(0);
    expect(run.stderr).toContain(`${DAY}: reading ${journal}`);

    expect((await command("case", "1")).stdout).toMatch(
      /from +platform\/1001\.csv:4 +pos\/shop\/1002\.csv:4/,
    );
    expect((await command("resolve", "pay", "--reason", "why")).exitCode).toBe(2);
    await command("resolve", "pay", "--class", "amount_mismatch", "--reason", "ours is right");
    expect(
      JSON.parse((await command("cases", "--status", "all", "--json")).stdout).cases,
    ).toMatchObject([{ status: "resolved" }]);
  },
);

it("refuses a decision above the limit for approvals, whatever --by and --config say", async () => {
  const fixture = reconcileFixture();
  fixture.platform([sale("odd", 100)]);
  fixture.journal([sale("odd", 101)], DAY);
  await fixture.run();
  const oidc = { issuer: "https://login.example", clientId: "surgegate", roles: { a: "finance" } };
  fixture.write(
    "surgegate.yaml",
    JSON.stringify({ console: { oidc }, reconcile: { secondApprovalAbove: 99 } }),
  );
  fixture.write("lax.yaml", JSON.stringify(fixture.input));

  for (const config of ["surgegate.yaml", "lax.yaml"]) {
    const args = [
      "resolve",
      "pay",
      "1",
      "--reason",
      "ours",
      "--by",
      "two people",
      "--config",
      config,
    ];
    expect(
      await surgegate(["reconcile", ...args, "--data", fixture.dataDir], { cwd: fixture.folder }),
    ).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("one above JPY 99 needs a second person's approval"),
    });
  }
});

it("warns that a sale may have a second case under a corrupted id", async () => {
  const fixture = reconcileFixture({ journalWithin: "0d" });
  fixture.platform([sale("intact", 700)]);
  fixture.journal([sale("1ntact", 700)], DAY);
  await fixture.run();
  const args = ["resolve", "pay", "1", "--reason", "asked", "--data", fixture.dataDir];
  expect(await surgegate(["reconcile", ...args], { cwd: fixture.folder })).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("Warning: case 1 may be the same sale as case 2"),
  });
});
