// A master, its replicas and their Sentinels. A replica in step holds nothing of its own: it gets a
// copy of its master's keys at the moment when it stops following.
import { keysOf } from "../../../budget/store/scripts.ts";

export const CAMPAIGN = "sale";
const KEYS = keysOf(CAMPAIGN);

export class Servers {
  all;
  /** The master that the Sentinels name. */
  elected;
  #runner;
  #prefix;
  #prefixes = [];
  #replids = 0;
  #offset = 0;

  constructor(runner, count) {
    this.#runner = runner;
    this.#prefix = runner.newPrefix();
    this.all = Array.from({ length: count }, (_, index) => ({
      name: "ABC"[index],
      prefix: this.#newPrefix(),
      isUp: true,
      replid: this.#newReplid(),
      /** Undefined on a master. */
      master: undefined,
      isInStep: false,
      /** As its master's INFO shows it. A silent cut leaves it so. */
      isOnline: false,
      /** How far it had come when it stopped following. */
      offset: 0,
    }));
    [this.elected] = this.all;
    for (const server of this.all.slice(1)) this.follow(server, this.elected);
  }

  get masters() {
    return this.all.filter((server) => server.isUp && server.master === undefined);
  }

  replicasOf(master) {
    return this.all.filter((server) => server.master === master);
  }

  async run(server, call, connection) {
    const online = this.replicasOf(server).filter((replica) => replica.isOnline);
    const lines = online.map((_, index) => `slave${index}:state=online`);
    const info = ["role:master", ...lines, `master_replid:${server.replid}`, ""].join("\r\n");
    const { wrote, reply } = await this.#runner.run(server.prefix, call, info);
    // As from Redis 7.2, WAIT covers only its own connection's writes.
    if (wrote) connection.offset = ++this.#offset;
    const holders = online.filter(
      ({ isInStep, offset }) => isInStep || offset >= connection.offset,
    );
    return { reply, acknowledged: call.waitFor > 0 ? holders.length : 0 };
  }

  /** A full sync: whatever it held is gone. */
  follow(server, master) {
    if (!server.isUp || !master.isUp) return;
    for (const replica of [server, ...this.replicasOf(server)]) {
      replica.master = master;
      replica.isInStep = replica.isOnline = replica.isUp;
    }
  }

  async cut(replica, { isSilent }) {
    if (replica.isInStep) {
      await this.#runner.copy(KEYS, replica.master.prefix, replica.prefix);
      replica.offset = this.#offset;
    }
    replica.isInStep = false;
    replica.isOnline &&= isSilent;
  }

  async promote(replica) {
    await this.cut(replica, { isSilent: replica.isOnline && !replica.isInStep });
    Object.assign(replica, { master: undefined, replid: this.#newReplid() });
    this.elected = replica;
  }

  async kill(server) {
    for (const each of [server, ...this.replicasOf(server)]) {
      await this.cut(each, { isSilent: false });
    }
    server.isUp = false;
  }

  restart(server) {
    server.isUp = true;
    this.changeReplid(server);
  }

  changeReplid(server) {
    server.replid = this.#newReplid();
  }

  async snapshot(server) {
    const snapshot = this.#newPrefix();
    await this.#runner.copy(KEYS, server.prefix, snapshot);
    return snapshot;
  }

  /** What a snapshot's Redis could still spend. */
  async headroomOf(snapshot) {
    const [ceiling, spent] = await this.#runner.redis.hmget(snapshot + KEYS[0], "ceiling", "spent");
    return Math.max(0, ceiling - spent);
  }

  restore(server, snapshot, how?) {
    return this.#runner.copy(KEYS, snapshot, server.prefix, how);
  }

  /** Deletes the keys that `choose` returns. */
  erase(server, choose = (keys) => keys) {
    return this.#runner.redis.del(choose(KEYS).map((key) => server.prefix + key));
  }

  discard() {
    return this.#runner.redis.del(this.#prefixes.flatMap((one) => KEYS.map((key) => one + key)));
  }

  #newPrefix() {
    this.#prefixes.push(`${this.#prefix}${this.#prefixes.length}:`);
    return this.#prefixes.at(-1);
  }

  #newReplid() {
    return String(++this.#replids).padStart(40, "0");
  }
}
