// Every Redis fault, on one build of Redis. Each drill prints its row of docs/concepts/budget-faults.md.
import { beforeAll, describe, it, vi } from "vitest";
import { sendCommand } from "../../../tools/stack/sentinel.ts";
import { call } from "../../support/budget.ts";
import { startArena } from "./deployment.ts";
import { CEILING, GRANTS, until } from "./load.ts";
import { REDIS_FAULTS } from "./redis-faults.ts";
import { accountOf } from "./services.ts";

const PENDING = { outcome: "pending", rewardAmount: 0 };

async function drill(arena, strike) {
  const { contenders, ours, plain, sidecars, ledger, group } = arena;
  await Promise.all(contenders.map((one) => one.spend(GRANTS / 4)));
  await strike(arena);
  const master = await until(() => group.master());
  await Promise.all(contenders.map((one) => one.spendTheRest(master)));
  return {
    plain: plain.map(({ granted }) => Math.max(0, granted - GRANTS)),
    ours: await Promise.all(ours.map((one, index) => accountOf(one, sidecars[index], ledger))),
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
      await using arena = await startArena(program, fault);
      const { plain, ours } = await drill(arena, fault.strike);
      const costs = ours.map(({ overrun, stranded, lost }) => `${overrun} / ${stranded} / ${lost}`);
      console.log(`| ${[build, fault.name, ...plain, ...costs].join(" | ")} |`);

      for (const account of ours) {
        expect(account).toMatchObject({ overrun: 0, creditedTwice: 0, remaining: 0 });
        expect(account.credited + account.stranded).toBe(GRANTS);
        expect(account.lost).toBeLessThanOrEqual(account.stranded);
        expect(account.strandedAtOnce).toBeLessThanOrEqual(CEILING);
      }
      expect(ours[0].lost).toBeLessThanOrEqual(fault.mayLose ? CEILING : 0);
      // A fault that does not fool the plain script has not been staged properly.
      expect(plain[0]).toBeGreaterThanOrEqual(fault.fools ? 1 : 0);
    });

    it("gives no answer that the replicas lack, however it is asked again", async ({ expect }) => {
      await using arena = await startArena(program, { cuts: true });
      const [[shoppers], [sidecar]] = [arena.ours, arena.sidecars];
      await shoppers.spend(1);
      arena.cut(arena.replicas);
      const payment = shoppers.newPayment();
      const { transactionSn } = payment.purchase;
      await until(async () => {
        await shoppers.ask(payment);
        return sendCommand(arena.master, "HEXISTS", "campaign:answers:{usual}", transactionSn);
      });

      const reconnect = async () => arena.network.reset("usual");
      for (const upset of [reconnect, () => sendCommand(arena.master, "SCRIPT", "FLUSH")]) {
        await upset();
        await until(async () => (await call(`${sidecar.url}/readyz`)).body.checks.redis);
        const recorded = `${sidecar.url}/v1/campaigns/usual/rewards/${transactionSn}`;
        for (let tries = 0; tries < 3; tries++) {
          expect(await shoppers.ask(payment)).toEqual(PENDING);
          expect((await call(recorded)).body).toEqual(PENDING);
        }
      }
      expect(payment.answer).toBeUndefined();
      arena.network.heal();
      expect(await shoppers.askUntilFinal(payment)).toMatchObject({ outcome: "granted" });
    });
  });
}
