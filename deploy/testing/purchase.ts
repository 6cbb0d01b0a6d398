import { expect } from "vitest";
import { tokens } from "../../test/support/fixtures.ts";
import { apiOf } from "../../test/support/http.ts";

/** Passes only if the sidecar and the ledger both have their secrets and can reach Redis. */
export async function expectRewardToReachWallet(machine) {
  const [sidecar, ledger] = [8081, 8082].map((port) => apiOf(machine.urlOf(port), tokens.all));
  const purchase = { transactionSn: "first", userId: "someone", amount: 1000 };
  const reward = async () => (await sidecar.post("/v1/campaigns/giveaway/rewards", purchase)).body;
  await expect.poll(reward).toMatchObject({ outcome: "granted", rewardAmount: 200 });

  const earned = async () => {
    const { JPY } = await ledger.get("/v1/wallets/someone");
    return JPY?.accrued + JPY?.credited;
  };
  await expect.poll(earned).toBe(200);
}
