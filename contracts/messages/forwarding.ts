// What the Worker, Envoy and `surgegate doctor` agree on about forwarded requests.

/** Envoy answers this path itself, with the host, scheme and address that a backend would see. */
export const ECHO_PATH = "/.surgegate/echo";

/**
 * workerd adds `no-cache` to an uncached request that has no `Cache-Control` or `Pragma`, which
 * stops backends from answering 304. The Worker prevents that with this placeholder, and Envoy
 * removes it. Without Envoy it is harmless, because caches ignore unknown directives.
 */
export const NO_DIRECTIVE = "surgegate-none";

/** Marks an error that the Worker or Envoy made, as against the app's own. Its value is the code. */
export const REFUSAL_HEADER = "Surgegate-Refusal";

/** The error codes that Envoy answers with when the backend does not answer. */
export const BACKEND_ERRORS = {
  /** No connection was made, so the backend never saw the request. */
  unreachable: "backend_unreachable",
  /** The connection broke or fell silent, so the backend may have acted on the request. */
  failed: "backend_failed",
};

/** The Worker adds this to Envoy's echo. It holds the visitor's address as the Worker knows it. */
export const ECHO_ADDRESS_HEADER = "Surgegate-Address";
