// A relay in front of each node, which can hold up the traffic between chosen parties.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { freePort } from "../../../tools/programs/ports.ts";

/** A client gives this as its password. The nodes take any, and the relays learn who is calling. */
export const passwordOf = (party) => `password-of-${party}`;

export class Network {
  #names = new Map();
  #listeners = [];
  #links = new Set();
  #isHeld = (_from, _to) => false;

  inFrontOf = async (name, ownPort) => {
    const port = await freePort();
    const listener = createServer({ noDelay: true }, (near) => this.#link(near, name, ownPort));
    await once(listener.listen(port, "127.0.0.1"), "listening");
    this.#listeners.push(listener);
    this.#names.set(String(port), name);
    return port;
  };

  /** Holds up, with no error on either side, the bytes for which `isHeld(from, to)` says so. */
  hold(isHeld) {
    this.#isHeld = isHeld;
    for (const link of this.#links) link.flush();
  }

  /** Nothing passes between these parties and the rest. The drill itself still reaches everyone. */
  isolate(parties) {
    this.hold((from, to) => {
      const isDrill = from === "drill" || to === "drill";
      return !isDrill && parties.includes(from) !== parties.includes(to);
    });
  }

  heal() {
    this.hold(() => false);
  }

  /** Closes a party's connections, and drops what was held on them. */
  reset(party) {
    for (const link of this.#links) if (link.caller === party) link.close();
  }

  close() {
    for (const link of this.#links) link.close();
    for (const listener of this.#listeners) listener.close();
  }

  #callerIn(greeting) {
    const replicaPort = /listening-port\s+\$\d+\s+(\d+)/.exec(greeting)?.[1];
    return (
      this.#names.get(replicaPort) ?? /(?<=password-of-)[\w-]+|sentinel(?=-)/.exec(greeting)?.[0]
    );
  }

  #link(near, node, ownPort) {
    const far = connect({ host: "127.0.0.1", port: ownPort, noDelay: true });
    const [requests, replies] = [[], []];
    let greeting = "";
    const link = {
      caller: "drill",
      flush: () => {
        if (!this.#isHeld(link.caller, node)) for (const one of requests.splice(0)) far.write(one);
        if (!this.#isHeld(node, link.caller)) for (const one of replies.splice(0)) near.write(one);
      },
      close: () => {
        this.#links.delete(link);
        near.destroy();
        far.destroy();
      },
    };
    near.on("data", (bytes) => {
      if (link.caller === "drill" && greeting.length < 500) {
        greeting += bytes.toString("latin1");
        link.caller = this.#callerIn(greeting) ?? "drill";
      }
      requests.push(bytes);
      link.flush();
    });
    far.on("data", (bytes) => {
      replies.push(bytes);
      link.flush();
    });
    for (const socket of [near, far]) socket.on("error", () => {}).on("close", link.close);
    this.#links.add(link);
  }
}
