// The real audit desk, behind an admitter.
import { onTestFinished } from "vitest";
import { startReconcile } from "../../../reconcile/index.ts";
import { reconcileFixture } from "../../../reconcile/testing/fixture.ts";
import { hostService } from "../../../service/host.ts";
import { createLogger } from "../../../service/log.ts";
import { secrets } from "../../support/fixtures.ts";
import { hostAdmitter } from "../../../admitter/testing/fake-services.ts";

export async function startDesk(environment = secrets) {
  const fixture = reconcileFixture({ at: "never" });
  const desk = await hostService(startReconcile, {
    name: "reconcile",
    loaded: fixture.loaded,
    dataDir: fixture.dataDir,
    environment: { ...environment, ...fixture.environment },
    log: createLogger("reconcile", "silent"),
  });
  const admitter = await hostAdmitter({ reconcile: { url: desk.url } }, fixture.dataDir);
  let stopped;
  const stopDesk = () => (stopped ??= desk.stop());
  onTestFinished(() => Promise.all([admitter[Symbol.asyncDispose](), stopDesk()]));
  return { fixture, admitter, stopDesk };
}
