// The real audit desk, behind an admitter.
import { onTestFinished } from "vitest";
import { startReconcile } from "../../../reconcile/index.ts";
import { DAY, reconcileFixture, sale } from "../../../reconcile/testing/fixture.ts";
import { hostService } from "../../../service/host.ts";
import { createLogger } from "../../../service/log.ts";
import { secrets } from "../../support/fixtures.ts";
import { startProvider } from "../../support/oidc-provider.ts";
import { hostAdmitter } from "../../../admitter/testing/fake-services.ts";

export async function startDesk(environment = secrets, section = {}, rest = {}) {
  const fixture = reconcileFixture({ at: "never", ...section }, rest);
  const desk = await hostService(startReconcile, {
    name: "reconcile",
    loaded: fixture.loaded,
    dataDir: fixture.dataDir,
    environment: { ...environment, ...fixture.environment },
    log: createLogger("reconcile", "silent"),
  });
  const admitter = await hostAdmitter({ ...rest, reconcile: { url: desk.url } }, fixture.dataDir);
  let stopped;
  const stopDesk = () => (stopped ??= desk.stop());
  onTestFinished(() => Promise.all([admitter[Symbol.asyncDispose](), stopDesk()]));
  return { fixture, admitter, deskUrl: desk.url, stopDesk };
}

/** The same, with a provider at which people sign in. */
export async function startDeskWithProvider(section, providerSettings) {
  const provider = await startProvider();
  onTestFinished(provider[Symbol.asyncDispose]);
  const desk = await startDesk(secrets, section, { console: provider.config });
  provider.register(desk.admitter.url, providerSettings);
  return { ...desk, provider };
}

/** Runs a night on which the journal has each of these sales at ¥1 more than the platform has it. */
export function runWithMismatches(fixture, amountsById) {
  const sales = (extra) => Object.entries(amountsById).map(([id, sum]) => sale(id, sum + extra));
  fixture.platform(sales(0));
  fixture.journal(sales(1), DAY);
  return fixture.run();
}
