import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Registry } from "@prometheus-io/client";
import { describe, expect, it, onTestFinished } from "vitest";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { createLogger } from "../log.ts";
import { LiveConfig } from "./live.ts";

async function open() {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const file = join(folder.path, "surgegate.yaml");
  const save = (rate) => writeFileSync(file, `limits:\n  requestsPerSecond: ${rate}`);
  save(100);
  const metrics = new Registry();
  const live = await LiveConfig.open({ config: file }, createLogger("test", "silent"), metrics);
  const rate = () => live.loaded.config.limits.requestsPerSecond;
  const settle = () => live.reloadIfChanged().then(() => live.reloadIfChanged());
  return { file, save, metrics, live, rate, settle };
}

describe("a live config", () => {
  it("takes a change, but not a file that is half written", async () => {
    const { save, live, rate } = await open();
    save(5);
    await live.reloadIfChanged();
    save(5000);
    await live.reloadIfChanged();
    expect(rate()).toBe(100);
    await live.reloadIfChanged();
    expect(rate()).toBe(5000);
  });

  it("keeps the old config while the file is bad or gone, and says so", async () => {
    const { file, save, metrics, live, rate, settle } = await open();
    save("many");
    await settle();
    expect(live.rejection).toMatch(/:2:22 limits.requestsPerSecond/);
    expect(await metrics.metrics()).toContain("surgegate_config_last_reload_successful 0");
    rmSync(file);
    await settle();
    expect(rate()).toBe(100);

    save(100);
    await settle();
    expect(live.rejection).toBeUndefined();
  });
});
