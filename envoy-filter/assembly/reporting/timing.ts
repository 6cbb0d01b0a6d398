// A request is timed when it has ended, from what Envoy has recorded of it.
import { HeaderMap, numberProperty, readHeaders } from "../host/host";
import { readResponse } from "../host/messages";
import { bytesOf } from "../text/bytes";
import { Totals } from "./totals";

const BACKEND_LATENCY_NS = bytesOf("response\0backend_latency");
const REQUEST_DURATION_NS = bytesOf("request\0duration");
const REQUEST_BYTES = bytesOf("request\0total_size");

/**
 * Infers from the headers whether the upload was unfinished, since the access logger sees no body.
 * Without a Content-Length, any request but a GET may have been.
 */
export function mayStillBeUploading(): bool {
  let headerBytes = 0;
  let isGet = false;
  let statedLength: f64 = -1;
  const header = readHeaders(HeaderMap.Request);
  while (header.next()) {
    headerBytes += header.size();
    if (header.isNamed(":method")) isGet = header.hasValue("GET");
    if (header.isNamed("content-length")) statedLength = header.number();
  }
  if (statedLength < 0) return !isGet;
  return statedLength > numberProperty(REQUEST_BYTES) - headerBytes;
}

/**
 * Records a request's latency. It records nothing and returns false if the client stalled in its
 * upload, since that says nothing about the backend.
 */
export function sampleEndedRequest(totals: Totals, route: i32, isUploading: bool): bool {
  const response = readResponse(HeaderMap.Response);
  // The service time is preferred because it leaves out slow clients. Envoy rounds it down, hence
  // the 0.5. Some gateways suppress its header, so there are two fallbacks.
  let latencyMs = response.serviceTimeMs + 0.5;
  if (latencyMs < 0) latencyMs = numberProperty(BACKEND_LATENCY_NS) / 1e6;
  if (latencyMs < 0) {
    if (isUploading && response.status < 500) return false;
    latencyMs = numberProperty(REQUEST_DURATION_NS) / 1e6;
  }
  totals.addResponse(route, latencyMs, response.status);
  return true;
}
