import { readFileSync } from "node:fs";
import { filterSettings } from "../../render/envoy/settings.ts";
import { filterReportSchema } from "../../contracts/messages/filter.ts";
import { packageFile } from "../../service/package-file.ts";
import { loadedConfig, secrets } from "../../test/support/fixtures.ts";
import { saleConfig, sum } from "./config.ts";
import { Vm } from "./mock-host.ts";

const filter = new WebAssembly.Module(readFileSync(packageFile("dist/filter.wasm")));
const TICK_MS = 100;

export const settingsFor = (input) =>
  filterSettings(loadedConfig({ ...saleConfig, admitter: { url: "http://admitter" }, ...input }));

/** An Envoy process around the compiled filter, with a clock that only `advance` moves. */
export class MockEnvoy {
  monotonicMs = 1e6;
  wallClockMs = Date.now();
  shared = new Map();
  writes = 0;
  metrics = [];
  log = [];
  reports = [];
  /** The admitter's answer to each report: a share, a raw `{ status, body }`, or nothing. */
  answer;
  #lastId = 0;
  #plugins = [];

  constructor(input = {}, { workers = 1, environment = secrets } = {}) {
    this.environment = environment;
    this.vms = Array.from({ length: workers }, () => new Vm(filter, this));
    if (!this.configure(JSON.stringify(settingsFor(input)))) throw new Error(this.log.join("\n"));
  }

  /** Pushes settings. The plugins before it stay loaded, as they do while Envoy drains. */
  configure(configuration) {
    const id = ++this.#lastId;
    const isAccepted = this.vms.every((vm) => {
      vm.current = { configuration };
      vm.exports.proxy_on_context_create(id, 0);
      return vm.exports.proxy_on_configure(id, configuration.length);
    });
    if (isAccepted) this.#plugins.push(id);
    return isAccepted;
  }

  /** Envoy lets go of the newest plugin, as when the rest of its listener is rejected. */
  dropNewest() {
    this.#plugins.pop();
  }

  /** Starts a request. `reply` is the filter's refusal, if there is one. */
  open(path, headers = {}, { worker = this.#lastId % this.vms.length, hasBody = false } = {}) {
    const vm = this.vms[worker];
    const id = ++this.#lastId;
    const { host = "shop.example", ":method": method = "GET", ...others } = headers;
    const lines = Object.entries(others).flatMap(([name, value]) =>
      [value].flat().map((it) => [name, it]),
    );
    vm.current = {
      requestHeaders: [[":authority", host], [":path", path], [":method", method], ...lines],
    };
    vm.exports.proxy_on_context_create(id, this.#plugins.at(-1));
    vm.exports.proxy_on_request_headers(id, 0, hasBody ? 0 : 1);
    const finishUpload = () => vm.exports.proxy_on_request_body(id, 1, 1);
    const sendTrailers = () => vm.exports.proxy_on_request_trailers(id, 1);
    const end = (response = {}, durations = {}) => {
      vm.current = { responseHeaders: Object.entries(response), durations };
      vm.exports.proxy_on_log(id);
    };
    return { reply: vm.current.reply, finishUpload, sendTrailers, end };
  }

  send(path, headers, options) {
    const { reply = { status: 200 }, end } = this.open(path, headers, options);
    end({ ":status": String(reply.status), "x-envoy-upstream-service-time": "3" });
    return reply;
  }

  advance(ms) {
    const endMs = this.monotonicMs + ms;
    while (this.monotonicMs < endMs) {
      const tickAtMs = (Math.floor(this.monotonicMs / TICK_MS) + 1) * TICK_MS;
      const nextMs = Math.min(tickAtMs, endMs);
      this.wallClockMs += nextMs - this.monotonicMs;
      this.monotonicMs = nextMs;
      if (nextMs !== tickAtMs) continue;
      for (const vm of this.vms) for (const id of this.#plugins) this.#tick(vm, id);
    }
  }

  #tick(vm, id) {
    vm.current = {};
    vm.exports.proxy_on_tick(id);
    if (vm.current.report === undefined) return;
    this.reports.push(filterReportSchema.parse(vm.current.report));
    if (this.answer === undefined) return;
    const { status = 200, body = JSON.stringify(this.answer) } = this.answer;
    vm.current = { callHeaders: [[":status", String(status)]], callBody: body };
    vm.exports.proxy_on_http_call_response(id, 1, 1, body.length, 0);
  }

  /** The totals, once all that has happened is reported. */
  totals() {
    this.advance(1200);
    return this.reports.at(-1).totals;
  }

  stat(name) {
    const named = this.metrics.filter((metric) => metric.name === `surgegate_filter_${name}`);
    return sum(named.map((metric) => metric.value));
  }
}
