// The design that ours is compared with: check, DECRBY, and close when short.
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { BATCH, GRANTS, REWARD, until } from "./load.ts";
import { passwordOf } from "./network.ts";

// The application creates the budget when it finds none.
const SCRIPT = `
redis.call("SET", KEYS[1], ARGV[2], "NX")
if redis.call("GET", KEYS[2]) == "closed" then return 0 end
if tonumber(redis.call("GET", KEYS[1])) < tonumber(ARGV[1]) then
  redis.call("SET", KEYS[2], "closed")
  return 0
end
redis.call("DECRBY", KEYS[1], ARGV[1])
return 1`;

export class PlainScript {
  /** Callers who were told yes. */
  granted = 0;
  #isExhausted = false;
  #keys;
  #waitFor;
  #redis;

  constructor({ sentinels, name }, waitFor) {
    this.#keys = [`plain:${waitFor}:budget`, `plain:${waitFor}:status`];
    this.#waitFor = waitFor;
    this.#redis = new Redis({
      name,
      sentinels: sentinels.map((one) => ({ host: "127.0.0.1", port: Number(one.split(":")[1]) })),
      password: passwordOf("plain"),
      sentinelPassword: passwordOf("plain"),
      failoverDetector: true,
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      commandTimeout: 5000,
      disconnectTimeout: 100,
      retryStrategy: () => 100,
      sentinelRetryStrategy: () => 100,
    });
    this.#redis.on("error", () => {});
  }

  async sendBatch(waitMs = 100) {
    const batch = this.#redis.pipeline();
    for (let n = 0; n < BATCH; n++) batch.eval(SCRIPT, 2, this.#keys, REWARD, GRANTS * REWARD);
    batch.wait(this.#waitFor, waitMs);
    const replies = (await batch.exec().catch(() => [])).map(([, reply]) => reply);
    if (!(replies.pop() >= this.#waitFor)) return sleep(20);
    this.granted += replies.filter((reply) => reply === 1).length;
    this.#isExhausted = replies.includes(0);
  }

  async spend(grants) {
    while (this.granted < grants && !this.#isExhausted) {
      await until(() => this.#redis.status === "ready");
      // A WAIT that timed out here would waste budget, and so hide some of the overrun.
      await this.sendBatch(4000);
    }
  }

  /** On the master that survived, and without WAIT, since it may have no replica left. */
  async spendTheRest(master) {
    await until(() => {
      if (this.#redis.status !== "ready") return false;
      if (this.#redis.stream.remotePort === master.port) return true;
      this.#redis.disconnect(true);
      return false;
    });
    [this.#waitFor, this.#isExhausted] = [0, false];
    await this.spend(Infinity);
  }

  close() {
    this.#redis.disconnect();
  }
}
