// A process's simulated connections to Redis and to SQL. A call can be slow, lost, run after its caller gave up, or
// run and lose its reply.
import { Kysely } from "kysely";
import { Outage } from "./time.ts";

const WAIT_MS = 100;

function latencyMs({ random, faultRates }) {
  return random.chance(faultRates.slow) ? random.between(20, 300) : random.between(2, 20);
}

export class RedisLink {
  /** While set, the process is on this server's side of a partition. */
  confinedTo;
  isCutOff = false;
  /** The server that it reached before its present one. */
  former;
  #world;
  #clock;
  #name;
  #present;
  #connection;

  constructor(world, clock, name) {
    this.#world = world;
    this.#clock = clock;
    this.#name = name;
  }

  reconnect() {
    this.#connection = undefined;
  }

  async run(call) {
    const connection = (this.#connection ??= this.#connect());
    try {
      return await this.#send(connection, call);
    } catch (error) {
      if (this.#connection === connection) this.reconnect();
      throw error;
    }
  }

  #connect() {
    const { servers, random, faultRates } = this.#world;
    const staleAdvice = random.chance(faultRates.staleSentinel)
      ? random.pick(servers.masters)
      : undefined;
    const server = this.confinedTo ?? staleAdvice ?? servers.elected;
    const isReached = server.isUp && server.master === undefined;
    if (isReached && server !== this.#present)
      [this.former, this.#present] = [this.#present, server];
    return { server, offset: 0 };
  }

  #send(connection, call) {
    const { time, random, faultRates, servers, note } = this.#world;
    const { server } = connection;
    const { promise, resolve, reject } = Promise.withResolvers();
    const fail = (why) => this.#clock.after(random.between(10, 60), () => reject(new Outage(why)));
    const loss = random.chance(faultRates.loss)
      ? random.pick(["request", "reply", "timeout"])
      : undefined;
    if (loss !== undefined || this.isCutOff) fail("the connection broke");
    if (loss === "request" || this.isCutOff) return promise;

    time.after(loss === "timeout" ? random.between(60, 500) : latencyMs(this.#world), async () => {
      if (!server.isUp || server.master !== undefined) return void fail("no master there");
      const result = await servers.run(server, call, connection);
      note(() => {
        const reply = JSON.stringify(result.reply).replace(/"[\da-f-]{16,}"/g, "_");
        const lost = loss === undefined ? "" : " (reply lost)";
        return `${this.#name} ${call.script.name} on ${server.name}${lost}: ${reply}`;
      });
      const waitedMs = result.acknowledged < call.waitFor ? WAIT_MS : 0;
      if (!loss) this.#clock.after(waitedMs + latencyMs(this.#world), () => resolve(result));
    });
    return promise;
  }
}

/** A transaction runs whole between two events, which is what the lock on the books ensures. */
export function databaseLink(world, clock) {
  const { random, faultRates, dialect, driver } = world;
  const link = {
    ...driver,
    init: () => Promise.resolve(),
    async acquireConnection() {
      await clock.sleep(Math.ceil(latencyMs(world) / 4));
      const isBroken = faultRates.isDatabaseDown || random.chance(faultRates.loss / 4);
      if (!isBroken) return driver.acquireConnection();
      return { executeQuery: () => Promise.reject(new Outage("no database")) };
    },
    async commitTransaction(connection) {
      const loss = random.chance(faultRates.loss) ? random.pick(["commit", "reply"]) : undefined;
      if (loss !== "commit") await driver.commitTransaction(connection);
      if (loss !== undefined) throw new Outage(`the ${loss} was lost`);
    },
  };
  return new Kysely({ dialect: { ...dialect, createDriver: () => link } });
}
