// The real audit desk, behind an admitter.
import { onTestFinished } from "vitest";
import { startReconcile } from "../../../reconcile/index.ts";
import { openOffice } from "../../../reconcile/testing/office.ts";
import { hostService } from "../../../service/host.ts";
import { createLogger } from "../../../service/log.ts";
import { secrets } from "../../support/fixtures.ts";
import { hostAdmitter } from "../../../admitter/testing/neighbours.ts";

export async function startDesk(environment = secrets) {
  const office = openOffice({ at: "never" });
  const desk = await hostService(startReconcile, {
    name: "reconcile",
    loaded: office.loaded,
    dataDir: office.dataDir,
    environment: { ...environment, ...office.environment },
    log: createLogger("reconcile", "silent"),
  });
  const admitter = await hostAdmitter({ reconcile: { url: desk.url } }, office.dataDir);
  let stopped;
  const stopDesk = () => (stopped ??= desk.stop());
  onTestFinished(() => Promise.all([admitter[Symbol.asyncDispose](), stopDesk()]));
  return { office, admitter, stopDesk };
}
