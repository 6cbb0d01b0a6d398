import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { packageFile } from "../../service/package-file.ts";
import { scratchFolder, tokens } from "../../test/support/fixtures.ts";
import { alerts, monitoringFile } from "../testing/monitoring.ts";

const names = alerts.map(({ alert }) => alert);

describe("the alerts", () => {
  it("load, with the scrape config", async () => {
    using folder = scratchFolder();
    cpSync(monitoringFile(""), folder.path, { recursive: true });
    writeFileSync(join(folder.path, "surgegate-token"), tokens.viewer);
    const { stdout } = await execa({ cwd: folder.path })`promtool check config prometheus.yaml`;
    expect(stdout).toContain(`SUCCESS: ${alerts.length} rules found`);
  });

  it("each fire in a promtool test", async () => {
    const tests = monitoringFile("alerts.test.yaml");
    await execa`promtool test rules ${tests}`;
    const tested = readFileSync(tests, "utf8").match(/(?<=alertname=")\w+/g);
    expect(new Set(tested)).toEqual(new Set(names));
  });

  it("each link to the step of the runbook that names them", () => {
    const [, ...steps] = readFileSync(packageFile("docs/runbook.md"), "utf8").split(/^## /m);
    const links = steps.flatMap((step) => {
      const anchor = step.split("\n")[0].toLowerCase().replaceAll(" ", "-");
      const named = /^Alerts?: .*/m.exec(step)?.[0].match(/Surgegate\w+/g) ?? [];
      return named.map((name) => [name, `docs/runbook.md#${anchor}`]);
    });
    const linked = alerts.map(({ alert, annotations }) => [alert, annotations.runbook_url]);
    expect(Object.fromEntries(linked)).toEqual(Object.fromEntries(links));
  });
});
