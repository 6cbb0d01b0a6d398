// A request is timed when it has ended, from what Envoy has recorded of it.
import { durationPropertyMs, HeaderMap } from "../host/host";
import { readResponse } from "../host/messages";
import { bytesOf } from "../text/bytes";
import { Totals } from "./totals";

const BACKEND_LATENCY = bytesOf("response\0backend_latency");
const REQUEST_DURATION = bytesOf("request\0duration");

/** `mayBeUploading`: the client may not have sent all of its request. */
export function sampleEndedRequest(totals: Totals, mayBeUploading: bool): void {
  const response = readResponse(HeaderMap.Response);
  const status = response.status;
  // The best measure, since a slow client does not count. Some gateways switch its header off.
  let latencyMs = f64(response.serviceTimeMs) + 0.5;
  if (latencyMs < 0) latencyMs = durationPropertyMs(BACKEND_LATENCY);
  if (latencyMs < 0) {
    // No answer came. That is the backend's doing, unless the client stalled in its upload.
    if (mayBeUploading && status < 500) return;
    latencyMs = durationPropertyMs(REQUEST_DURATION);
  }
  totals.addAnswer(latencyMs, status);
}
