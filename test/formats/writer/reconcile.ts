import { rmSync } from "node:fs";
import { join } from "node:path";
import { reconcile, openDesk } from "../../../reconcile/index.ts";
import { loadConfig } from "../../../service/config/load.ts";
import { Secrets } from "../../../service/secrets.ts";
import { LAKE_KEY } from "../fixture.ts";
import { DAY } from "./clock.ts";

/** Two runs over the files in `sources/`, with a case paid and a case dismissed between them. */
export async function writeDeskAndLake(folder) {
  const dataDir = join(folder, "data");
  const run = async () =>
    reconcile({
      loaded: await loadConfig({ config: join(folder, "surgegate.yaml") }),
      dataDir,
      secrets: new Secrets({ SURGEGATE_LAKE_KEY: LAKE_KEY }),
      nowMs: () => Date.now() + 14 * 3_600_000,
      day: DAY,
    });

  await run();
  {
    await using desk = await openDesk(dataDir);
    const casesOf = async (subject) =>
      (await desk.cases({ status: "open", subject, after: 0, limit: 10 })).cases.map(
        ({ id }) => id,
      );
    const pay = { decision: "pay", amount: 2700, reason: "the till is right" };
    await desk.resolutions.resolve(await casesOf("case-paid"), pay, { name: "finance" });
    const dismiss = { decision: "dismiss", reason: "paid by hand" };
    await desk.resolutions.resolve(await casesOf("case-dismissed"), dismiss, { name: "finance" });
  }
  await run();
  rmSync(join(dataDir, "reconcile/reports"), { recursive: true });
}
