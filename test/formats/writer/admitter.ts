import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hostAdmitter, startFakeServices } from "../../../admitter/testing/fake-services.ts";
import { reportingEnvoy } from "../../../admitter/testing/reports.ts";

export async function writeAdmitter(folder) {
  await using edge = await startFakeServices();
  const config = { edge: { url: edge.url }, rooms: { sale: {} } };
  await using admitter = await hostAdmitter(config, join(folder, "data"));

  const envoy = reportingEnvoy("envoy-a");
  for (let second = 0; second < 12; second++) {
    await admitter.report(envoy.second({ browse: 200, latencyMs: second < 6 ? 10 : 90 }));
    await sleep(1000);
  }
  await admitter.send("POST", "/v1/rooms/sale/pause");
  await admitter.send("POST", "/v1/rooms/sale/resume");
  await admitter.send("PUT", "/v1/rooms/sale/notice", { body: { text: "残りわずかです" } });
  const override = { admitPerSecond: 3, forSeconds: 3600 };
  await admitter.send("PUT", "/v1/rooms/sale/override", { body: override });
}
