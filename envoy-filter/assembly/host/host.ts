// The binding to Envoy: every host call is made here. An error status from the host becomes an
// empty result and never a trap, because a trap would fail every request in flight on the worker.
import { bytesOf, textAt } from "../text/bytes";
import * as abi from "./env";
import { HeaderCursor, packHeaders } from "./headers";
import * as wasi from "./wasi_snapshot_preview1";

export enum HeaderMap {
  Request = 0,
  Response = 2,
  CallResponse = 6,
}
export enum HostBuffer {
  CallResponseBody = 4,
  PluginConfiguration = 7,
}
export enum MetricKind {
  Counter = 0,
  Gauge = 1,
}

const OK: u32 = 0;
const ERROR_LEVEL: u32 = 4;
const MONOTONIC_CLOCK: u32 = 1;

/** `readShared` returns this version for a missing value. No stored value ever has it. */
export const MISSING_VERSION: u32 = 0;
/**
 * Writing with this version creates a value only if it is missing: the host ignores the version for
 * a missing key, and finds a mismatch otherwise. Version 0 would overwrite any value.
 */
const CREATE_ONLY: u32 = 0xffffffff;

// The host writes the results of a call to these addresses.
const dataOut = memory.data(8, 8);
const sizeOut = memory.data(4, 4);
const versionOut = memory.data(4, 4);

const cursor = new HeaderCursor();
let resultBufferSize: usize = 4096;
let resultBuffer = heap.alloc(resultBufferSize);

/** Gives the host memory for a result. One buffer is enough, as each result is read at once. */
export function allocateHostResult(size: usize): usize {
  if (size > resultBufferSize) {
    heap.free(resultBuffer);
    resultBufferSize = size * 2;
    resultBuffer = heap.alloc(resultBufferSize);
  }
  return resultBuffer;
}

function addressOf(buffer: ArrayBuffer): usize {
  return changetype<usize>(buffer);
}

function returnedText(status: u32): string {
  return status === OK ? textAt(load<usize>(dataOut), load<i32>(sizeOut)) : "";
}

export function logError(message: string): void {
  const text = bytesOf(`surgegate: ${message}`);
  abi.proxy_log(ERROR_LEVEL, addressOf(text), text.byteLength);
}

export function tickEvery(periodMs: u32): void {
  abi.proxy_set_tick_period_milliseconds(periodMs);
}

/** This clock is the same in every VM of a process, and never jumps. */
export function monotonicMs(): f64 {
  wasi.clock_time_get(MONOTONIC_CLOCK, 0, dataOut);
  return f64(load<i64>(dataOut)) / 1e6;
}

export function wallClockMs(): f64 {
  abi.proxy_get_current_time_nanoseconds(dataOut);
  return f64(load<i64>(dataOut) / 1000) / 1e3;
}

/** A whole number of 52 random bits. */
export function randomNumber(): f64 {
  wasi.random_get(dataOut, 8);
  return f64(load<u64>(dataOut) >> 12);
}

/** Empty when it is not set. */
export function environmentVariable(name: string): string {
  wasi.environ_sizes_get(dataOut, sizeOut);
  const pointers = new ArrayBuffer(load<i32>(dataOut) * 4);
  const text = new ArrayBuffer(load<i32>(sizeOut));
  if (wasi.environ_get(addressOf(pointers), addressOf(text)) !== OK) return "";
  const entries = textAt(addressOf(text), text.byteLength).split("\0");
  for (let i = 0; i < entries.length; i++) {
    if (entries[i].startsWith(`${name}=`)) return entries[i].slice(name.length + 1);
  }
  return "";
}

export function readBuffer(buffer: HostBuffer, size: u32): string {
  if (size === 0) return "";
  return returnedText(abi.proxy_get_buffer_bytes(buffer, 0, size, dataOut, sizeOut));
}

export function replaceRequestHeader(name: string, value: string): void {
  const nameBytes = bytesOf(name);
  const valueBytes = bytesOf(value);
  abi.proxy_replace_header_map_value(
    HeaderMap.Request,
    addressOf(nameBytes),
    nameBytes.byteLength,
    addressOf(valueBytes),
    valueBytes.byteLength,
  );
}

/** The cursor is valid only until the next host call, which reuses its buffer. */
export function readHeaders(map: HeaderMap): HeaderCursor {
  const status = abi.proxy_get_header_map_pairs(map, dataOut, sizeOut);
  return cursor.start(status === OK && load<u32>(sizeOut) > 0 ? load<usize>(dataOut) : 0);
}

/** Reads an integer property of Envoy, such as `request\0total_size`, or -1 if it is missing. */
export function numberProperty(path: ArrayBuffer): f64 {
  const status = abi.proxy_get_property(addressOf(path), path.byteLength, dataOut, sizeOut);
  if (status !== OK || load<u32>(sizeOut) !== 8) return -1;
  return f64(load<i64>(load<usize>(dataOut)));
}

/** Copies a shared value into `values`, and returns its version. A missing one reads as zeros. */
export function readShared(key: ArrayBuffer, values: StaticArray<f64>): u32 {
  const size = usize(values.length) * 8;
  const status = abi.proxy_get_shared_data(
    addressOf(key),
    key.byteLength,
    dataOut,
    sizeOut,
    versionOut,
  );
  if (status !== OK || load<usize>(sizeOut) !== size) {
    values.fill(0);
    return status === OK ? load<u32>(versionOut) : MISSING_VERSION;
  }
  memory.copy(changetype<usize>(values), load<usize>(dataOut), size);
  return load<u32>(versionOut);
}

/** False when another VM has written since `version` was read. */
export function writeShared(key: ArrayBuffer, values: StaticArray<f64>, version: u32): bool {
  const data = changetype<usize>(values);
  const size = values.length * 8;
  const expected = version === MISSING_VERSION ? CREATE_ONLY : version;
  return abi.proxy_set_shared_data(addressOf(key), key.byteLength, data, size, expected) === OK;
}

/** Answers the current request. `details` shows in Envoy's access log. */
export function respond(
  status: u32,
  grpcStatus: i32,
  details: string,
  headers: string[],
  body: string,
): void {
  const why = bytesOf(details);
  const head = packHeaders(headers);
  const content = bytesOf(body);
  abi.proxy_send_local_response(
    status,
    addressOf(why),
    why.byteLength,
    addressOf(content),
    content.byteLength,
    addressOf(head),
    head.byteLength,
    grpcStatus,
  );
}

/** Starts an HTTP call. Returns false if it could not start, in which case no callback follows. */
export function call(cluster: string, headers: string[], body: string, timeoutMs: u32): bool {
  const name = bytesOf(cluster);
  const head = packHeaders(headers);
  const content = bytesOf(body);
  const status = abi.proxy_http_call(
    addressOf(name),
    name.byteLength,
    addressOf(head),
    head.byteLength,
    addressOf(content),
    content.byteLength,
    0,
    0,
    timeoutMs,
    dataOut,
  );
  return status === OK;
}

export function defineMetric(kind: MetricKind, name: string): u32 {
  const text = bytesOf(name);
  abi.proxy_define_metric(kind, addressOf(text), text.byteLength, dataOut);
  return load<u32>(dataOut);
}

export function addToCounter(id: u32, count: f64): void {
  // The host treats an increment of 0 as an error.
  if (count > 0) abi.proxy_increment_metric(id, i64(count));
}

export function setGauge(id: u32, value: f64): void {
  abi.proxy_record_metric(id, u64(value));
}
