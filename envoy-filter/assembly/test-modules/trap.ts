// Not shipped: the filter with a planted bug, to test what a trap does. /sale/trap sets it off.
import { readRequest } from "../host/messages";
import * as filter from "../index";

export {
  proxy_abi_version_0_2_1,
  proxy_on_configure,
  proxy_on_context_create,
  proxy_on_http_call_response,
  proxy_on_log,
  proxy_on_memory_allocate,
  proxy_on_request_body,
  proxy_on_request_trailers,
  proxy_on_tick,
} from "../index";

export function proxy_on_request_headers(id: u32, headers: u32, isLast: bool): u32 {
  if (readRequest().target === "/sale/trap") unreachable();
  return filter.proxy_on_request_headers(id, headers, isLast);
}
