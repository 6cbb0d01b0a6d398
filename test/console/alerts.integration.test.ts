// The two alerts that the operator's test cannot cause, from the real control law and the real
// reconciliation service.
import { expect, it } from "vitest";
import { hostAdmitter } from "../../admitter/testing/fake-services.ts";
import { reportingEnvoy } from "../../admitter/testing/reports.ts";
import { startReceiver } from "../../admitter/testing/webhook-receiver.ts";
import { startReconcile } from "../../reconcile/index.ts";
import { reconcileFixture } from "../../reconcile/testing/fixture.ts";
import { hostService } from "../../service/host.ts";
import { createLogger } from "../../service/log.ts";
import { secrets } from "../support/fixtures.ts";

it("alerts on an overloaded backend, and on a nightly run that fails", async () => {
  using receiver = await startReceiver();
  const { loaded, dataDir } = reconcileFixture({ at: "00:00" });
  const log = createLogger("reconcile", "silent");
  // The run fails, because these secrets lack the lake's key.
  const environment = { ...secrets, SURGEGATE_LAKE_KEY: "" };
  const desk = await hostService(startReconcile, {
    name: "reconcile",
    loaded,
    dataDir,
    environment,
    log,
  });
  await using _desk = { [Symbol.asyncDispose]: () => desk.stop() };
  const config = {
    targets: { latencyP99: "40ms" },
    reconcile: { url: desk.url },
    alerts: { webhooks: ["ops"] },
  };
  await using admitter = await hostAdmitter(config, dataDir, {
    ...secrets,
    SURGEGATE_WEBHOOK_OPS: receiver.url,
  });

  // The backend is healthy for three reports, and then slows down under a tenfold load.
  const envoy = reportingEnvoy("a");
  let reports = 0;
  const typesAfterReport = async () => {
    const load =
      ++reports <= 3 ? { browse: 200, latencyMs: 10 } : { browse: 2000, latencyMs: 3000 };
    await admitter.report(envoy.second(load));
    return receiver
      .taken()
      .map(({ type }) => type)
      .toSorted((a, b) => a.localeCompare(b));
  };
  await expect
    .poll(typesAfterReport, { interval: 1000 })
    .toEqual(["backend.overloaded", "reconcile.failed"]);
});
