import { respond } from "./host/host";
import { Decision, Verdict, VERDICT_CODES } from "./verdict";

// Envoy uses these only for a gRPC call. By default it would turn a 429 into "unavailable", which
// gRPC clients treat as transient and retry.
const GRPC_PERMISSION_DENIED = 7;
const GRPC_RESOURCE_EXHAUSTED = 8;

function detailOf(verdict: Verdict): string {
  switch (verdict) {
    case Verdict.WithoutPass:
      return "this path needs a valid pass from the waiting room";
    case Verdict.AmbiguousPath:
      return "this path can be read in several ways; write it plainly";
    case Verdict.OverPassLimit:
      return "this pass has made too many requests; try again after Retry-After";
    default:
      return "the site is busy; try again after Retry-After";
  }
}

/** Answers with an RFC 9457 problem: 429 where waiting helps, else 403. */
export function refuse(decision: Decision): void {
  const verdict = decision.verdict;
  const code = VERDICT_CODES[verdict];
  const waitingHelps = verdict !== Verdict.WithoutPass && verdict !== Verdict.AmbiguousPath;
  const status = waitingHelps ? 429 : 403;
  const title = waitingHelps ? "Too Many Requests" : "Forbidden";

  const headers = ["content-type", "application/problem+json", "cache-control", "no-store"];
  headers.push("surgegate-refusal");
  headers.push(code);
  if (waitingHelps) {
    headers.push("retry-after");
    headers.push(i64(max(1, ceil(decision.waitMs / 1000))).toString());
  }
  const body = `{"title":"${title}","status":${status},"code":"${code}","detail":"${detailOf(verdict)}"}`;
  const grpcStatus = waitingHelps ? GRPC_RESOURCE_EXHAUSTED : GRPC_PERMISSION_DENIED;
  respond(status, grpcStatus, `surgegate_${code}`, headers, body);
}
