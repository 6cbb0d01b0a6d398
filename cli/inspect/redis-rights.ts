// `doctor`'s check of the rights that Redis's ACL gives our user.
import { ACL_RULES, type MissingPermissions } from "../../budget/ledger/index.ts";
import type { Fault } from "./checks.ts";
import type { ReadResult } from "./read-state.ts";

const FIX = `On the master and every replica, run: ACL SETUSER YOUR-USER ${ACL_RULES}`;

export function checkRedisRights({ value, failure }: ReadResult<MissingPermissions>): Fault[] {
  if (value === undefined) {
    const problem = `the rights of the Redis user could not be read: ${failure}`;
    return [{ problem, fix: "Start Redis 7 or later, or correct its address, user and password." }];
  }
  const effects: [refused: string[], effect: string][] = [
    [value.required, "rewards stay pending"],
    [value.channels, "refunds can take 100 ms longer, and subscribers may not hear of a closure"],
  ];
  return effects
    .filter(([refused]) => refused.length > 0)
    .map(([refused, effect]) => ({
      problem: `Redis's ACL refuses ${refused.join(", ")}, so ${effect}`,
      fix: FIX,
    }));
}
