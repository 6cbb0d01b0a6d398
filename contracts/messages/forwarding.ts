// What the Worker, Envoy and `surgegate doctor` agree on about forwarded requests.

/** Envoy answers this path itself, with the host, scheme and address that a backend would see. */
export const ECHO_PATH = "/.surgegate/echo";

/**
 * The Worker writes this into `Cache-Control` and `Pragma` where the visitor sent none, and Envoy
 * takes it out again. Without Envoy it does no harm: caches ignore a directive that they do not know.
 */
export const NO_DIRECTIVE = "surgegate-none";
