import { monotonicMs } from "./host/host";
import { Outcome, Plugin } from "./plugin";

/** One request, timed from its last byte to the backend's first, so a slow client does not count. */
export class Stream {
  private isTimed: bool = false;
  private isUploading: bool = false;
  private startedAtMs: f64 = 0;

  constructor(private readonly plugin: Plugin) {}

  /** Whether the request goes on to the backend. */
  onHeaders(hasBody: bool): bool {
    this.startedAtMs = monotonicMs();
    const outcome = this.plugin.onRequest(this.startedAtMs);
    // Our own refusals come back as responses too. As samples, they would make the backend look fast.
    this.isTimed = outcome === Outcome.Timed;
    this.isUploading = hasBody;
    return outcome !== Outcome.Refused;
  }

  onBody(isLast: bool): void {
    this.startedAtMs = monotonicMs();
    this.isUploading = !isLast;
  }

  onResponse(status: i32): void {
    if (!this.isTimed) return;
    this.isTimed = false;
    // 408 is Envoy giving up on a client that stopped sending.
    if (this.isUploading && status === 408) return;
    this.plugin.totals.addAnswer(monotonicMs() - this.startedAtMs, status);
  }

  /** A client that gave up on the backend has waited that long at least. */
  onEnd(): void {
    if (!this.isUploading) this.onResponse(0);
  }
}
