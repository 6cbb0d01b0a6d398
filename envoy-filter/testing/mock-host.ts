// A stand-in for Envoy that runs the compiled module in Node. It gives what the real one cannot:
// a clock to advance, races on demand, and many thousands of inputs a second.
import { randomFillSync } from "node:crypto";

const OK = 0;
const NOT_FOUND = 1;
const CAS_MISMATCH = 8;
const BUFFERS = { 4: "callBody", 7: "configuration" };
const HEADER_MAPS = { 0: "requestHeaders", 2: "responseHeaders", 6: "callHeaders" };

function pack(pairs) {
  const sizes = new Uint32Array([pairs.length, ...pairs.flat().map((text) => text.length)]);
  const texts = pairs.flat().map((text) => `${text}\0`);
  return Buffer.concat([Buffer.from(sizes.buffer), Buffer.from(texts.join(""), "latin1")]);
}

function unpack(bytes) {
  const texts = bytes.toString("latin1", 4 + 8 * bytes.readUInt32LE(0)).split("\0");
  const pairs = Array.from({ length: bytes.readUInt32LE(0) }, (_, i) =>
    texts.slice(2 * i, 2 * i + 2),
  );
  return Object.fromEntries(pairs);
}

/** One VM. `envoy` is what all VMs of a process share. Text is Latin-1: a character is a byte. */
export class Vm {
  /** What the callback in progress may read, and the reply that it made. */
  current = {};

  constructor(module, envoy) {
    const imports = {
      env: this.#proxyCalls(envoy),
      wasi_snapshot_preview1: this.#wasiCalls(envoy),
    };
    this.exports = new WebAssembly.Instance(module, imports).exports;
    this.exports._initialize();
  }

  #view;
  get memory() {
    // Growing the memory detaches the buffer.
    if (!this.#view?.length) this.#view = Buffer.from(this.exports.memory.buffer);
    return this.#view;
  }

  #bytes = (address, size) => this.memory.subarray(address, address + size);
  #text = (address, size) => this.memory.toString("latin1", address, address + size);

  #give(value, addressOut, sizeOut) {
    if (value === undefined) return NOT_FOUND;
    const bytes = Buffer.from(value, "latin1");
    const address = bytes.length === 0 ? 0 : this.exports.proxy_on_memory_allocate(bytes.length);
    this.memory.set(bytes, address);
    this.memory.writeUInt32LE(address, addressOut);
    this.memory.writeUInt32LE(bytes.length, sizeOut);
    return OK;
  }

  #giveTime(ms, out) {
    this.memory.writeBigInt64LE(BigInt(Math.round(ms * 1000)) * 1000n, out);
    return OK;
  }

  #wasiCalls(envoy) {
    const variables = Object.entries(envoy.environment).map(
      ([name, value]) => `${name}=${String(value)}\0`,
    );
    return {
      clock_time_get: (_clock, _precision, out) => this.#giveTime(envoy.monotonicMs, out),
      random_get: (out, size) => void randomFillSync(this.#bytes(out, size)),
      environ_get: (_pointers, out) => void this.memory.write(variables.join(""), out, "latin1"),
      environ_sizes_get: (countOut, sizeOut) => {
        this.memory.writeUInt32LE(variables.length, countOut);
        this.memory.writeUInt32LE(variables.join("").length, sizeOut);
      },
    };
  }

  #proxyCalls(envoy) {
    const { shared, metrics } = envoy;
    const headers = (map) => this.current[HEADER_MAPS[map]] ?? [];
    return {
      proxy_log: (_level, text, size) => void envoy.log.push(this.#text(text, size)),
      proxy_set_tick_period_milliseconds: () => OK,
      proxy_get_current_time_nanoseconds: (out) => this.#giveTime(envoy.wallClockMs, out),
      proxy_get_property: (path, size, ...out) => {
        const ms = this.current.durations?.[this.#text(path, size).replace("\0", ".")];
        return this.#give(ms && new BigInt64Array([BigInt(ms * 1e6)]).buffer, ...out);
      },
      proxy_get_buffer_bytes: (buffer, _start, _most, ...out) =>
        this.#give(this.current[BUFFERS[buffer]], ...out),
      proxy_get_header_map_pairs: (map, ...out) => this.#give(pack(headers(map)), ...out),
      proxy_replace_header_map_value: () => OK,
      proxy_get_shared_data: (key, size, addressOut, sizeOut, versionOut) => {
        const entry = shared.get(this.#text(key, size));
        if (entry !== undefined) this.memory.writeUInt32LE(entry.version, versionOut);
        return this.#give(entry?.value, addressOut, sizeOut);
      },
      proxy_set_shared_data: (key, keySize, value, size, version) => {
        envoy.beforeWrite?.();
        const name = this.#text(key, keySize);
        const entry = shared.get(name);
        const isStale = entry !== undefined && version !== 0 && version >>> 0 !== entry.version;
        if (isStale) return CAS_MISMATCH;
        const next = (envoy.writes++ % 0xffffffff) + 1;
        shared.set(name, { value: this.#text(value, size), version: next });
        return OK;
      },
      proxy_send_local_response: (status, _details, _size, body, bodySize, head, headSize) => {
        const problem = JSON.parse(this.#text(body, bodySize));
        this.current.reply = {
          status,
          code: problem.code,
          headers: unpack(this.#bytes(head, headSize)),
        };
      },
      proxy_http_call: (_cluster, _size, _head, _headSize, body, bodySize) => {
        this.current.report = JSON.parse(this.#text(body, bodySize));
      },
      proxy_define_metric: (_kind, name, size, out) => {
        this.memory.writeUInt32LE(
          metrics.push({ name: this.#text(name, size), value: 0 }) - 1,
          out,
        );
      },
      proxy_increment_metric: (id, by) => void (metrics[id].value += Number(by)),
      proxy_record_metric: (id, value) => void (metrics[id].value = Number(value)),
    };
  }
}
