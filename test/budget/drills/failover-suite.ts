// Every Redis fault, on one build of Redis. Each drill prints its row of docs/concepts/budget-faults.md.
import { beforeAll, describe, it, vi } from "vitest";
import { sendCommand } from "../../../tools/stack/sentinel.ts";
import { call } from "../../support/budget.ts";
import { startDeployment } from "./deployment.ts";
import { CEILING, GRANTS, until } from "./load.ts";
import { REDIS_FAULTS } from "./redis-faults.ts";
import { summarizeBooks } from "./services.ts";

const PENDING = { outcome: "pending", rewardAmount: 0 };

async function drill(deployment, inject) {
  const { designs, ours, plain, sidecars, ledger, group } = deployment;
  await Promise.all(designs.map((one) => one.spend(GRANTS / 4)));
  await inject(deployment);
  const master = await until(() => group.master());
  await Promise.all(designs.map((one) => one.spendTheRest(master)));
  return {
    plain: plain.map(({ granted }) => Math.max(0, granted - GRANTS)),
    ours: await Promise.all(ours.map((one, index) => summarizeBooks(one, sidecars[index], ledger))),
  };
}

export function describeFailovers(build, findProgram) {
  // Each drill is nine processes.
  vi.setConfig({ maxConcurrency: 2 });
  describe.concurrent(`on ${build}`, { timeout: 600_000 }, () => {
    let program;
    beforeAll(async () => {
      program = await findProgram();
    });

    it.for(REDIS_FAULTS)("overspends nothing: $name", async (fault, { expect }) => {
      await using deployment = await startDeployment(program, fault);
      const { plain, ours } = await drill(deployment, fault.inject);
      const costs = ours.map(({ overrun, stranded, lost }) => `${overrun} / ${stranded} / ${lost}`);
      console.log(`| ${[build, fault.name, ...plain, ...costs].join(" | ")} |`);

      for (const account of ours) {
        expect(account).toMatchObject({ overrun: 0, creditedTwice: 0, remaining: 0 });
        expect(account.credited + account.stranded).toBe(GRANTS);
        expect(account.lost).toBeLessThanOrEqual(account.stranded);
        expect(account.strandedAtOnce).toBeLessThanOrEqual(CEILING);
      }
      expect(ours[0].lost).toBeLessThanOrEqual(fault.mayLoseGrants ? CEILING : 0);
      // If the plain script did not overspend, the fault was not staged properly.
      expect(plain[0]).toBeGreaterThanOrEqual(fault.plainOverspends ? 1 : 0);
    });

    it("gives no answer that the replicas lack, however it is asked again", async ({ expect }) => {
      await using deployment = await startDeployment(program, { needsRelays: true });
      const [[checkouts], [sidecar]] = [deployment.ours, deployment.sidecars];
      await checkouts.spend(1);
      deployment.cut(deployment.replicas);
      const payment = checkouts.newPayment();
      const { transactionSn } = payment.purchase;
      await until(async () => {
        await checkouts.ask(payment);
        return sendCommand(deployment.master, "HEXISTS", "campaign:answers:{usual}", transactionSn);
      });

      const reconnect = async () => deployment.network.reset("usual");
      for (const disrupt of [reconnect, () => sendCommand(deployment.master, "SCRIPT", "FLUSH")]) {
        await disrupt();
        await until(async () => (await call(`${sidecar.url}/readyz`)).body.checks.redis);
        const recorded = `${sidecar.url}/v1/campaigns/usual/rewards/${transactionSn}`;
        for (let tries = 0; tries < 3; tries++) {
          expect(await checkouts.ask(payment)).toEqual(PENDING);
          expect((await call(recorded)).body).toEqual(PENDING);
        }
      }
      expect(payment.answer).toBeUndefined();
      deployment.network.heal();
      expect(await checkouts.askUntilFinal(payment)).toMatchObject({ outcome: "granted" });
    });
  });
}
