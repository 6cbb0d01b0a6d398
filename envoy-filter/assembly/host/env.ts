// The imports of the proxy-wasm ABI 0.2.1 that we use. The compiler takes the import module's name
// from this file's name. Each returns a status, 0 for success. Only `host.ts` calls them.

export declare function proxy_log(level: u32, text: usize, size: usize): u32;
export declare function proxy_set_tick_period_milliseconds(periodMs: u32): u32;
export declare function proxy_get_current_time_nanoseconds(timeOut: usize): u32;
export declare function proxy_get_buffer_bytes(
  buffer: u32,
  start: u32,
  maxSize: u32,
  dataOut: usize,
  sizeOut: usize,
): u32;
export declare function proxy_get_header_map_pairs(map: u32, dataOut: usize, sizeOut: usize): u32;
export declare function proxy_replace_header_map_value(
  map: u32,
  name: usize,
  nameSize: usize,
  value: usize,
  valueSize: usize,
): u32;
export declare function proxy_get_property(
  path: usize,
  pathSize: usize,
  dataOut: usize,
  sizeOut: usize,
): u32;
export declare function proxy_get_shared_data(
  key: usize,
  keySize: usize,
  dataOut: usize,
  sizeOut: usize,
  casOut: usize,
): u32;
export declare function proxy_set_shared_data(
  key: usize,
  keySize: usize,
  data: usize,
  size: usize,
  cas: u32,
): u32;
export declare function proxy_send_local_response(
  status: u32,
  details: usize,
  detailsSize: usize,
  body: usize,
  bodySize: usize,
  headers: usize,
  headersSize: usize,
  grpcStatus: i32,
): u32;
export declare function proxy_http_call(
  cluster: usize,
  clusterSize: usize,
  headers: usize,
  headersSize: usize,
  body: usize,
  bodySize: usize,
  trailers: usize,
  trailersSize: usize,
  timeoutMs: u32,
  callIdOut: usize,
): u32;
export declare function proxy_define_metric(
  kind: u32,
  name: usize,
  nameSize: usize,
  idOut: usize,
): u32;
export declare function proxy_increment_metric(id: u32, by: i64): u32;
export declare function proxy_record_metric(id: u32, value: u64): u32;
