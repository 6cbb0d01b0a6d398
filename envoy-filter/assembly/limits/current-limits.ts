import { MAX_ATTEMPTS, SharedRecord } from "../host/shared-record";
import { Mode, parseMode } from "../settings/mode";
import { Settings } from "../settings/settings";
import { Json, Kind } from "../text/json";

enum Field {
  ReceivedAtMs,
  ExpiresAtMs,
  RequestsPerSecond,
  UnitsPerSecond,
  FallbackPerSecond,
  PassPerSecond,
  PassBurst,
  Mode,
  Count,
}

/** Mirrors `shareSchema` in contracts/messages/filter.ts. */
function isShare(json: Json): bool {
  const brake = json.get("unitsPerSecond");
  return (
    json.get("requestsPerSecond").isAtLeast(0) &&
    (brake.kind === Kind.Null || brake.isAtLeast(0)) &&
    json.get("validForMs").isAtLeast(0) &&
    json.get("fallbackRequestsPerSecond").isAtLeast(0) &&
    json.get("perPass").get("perSecond").isAtLeast(f64.MIN_VALUE) &&
    json.get("perPass").get("burst").isAtLeast(f64.MIN_VALUE) &&
    parseMode(json.get("mode").text) !== Mode.Unknown
  );
}

/**
 * The limits in force. They come from the settings until the admitter sends a share, and from that
 * share's fallback once it has expired.
 */
export class CurrentLimits {
  mode: Mode = Mode.Enforce;
  requestsPerSecond: f64 = 0;
  /** Infinity while the brake is open. */
  unitsPerSecond: f64 = Infinity;
  passPerSecond: f64 = 0;
  passBurst: f64 = 0;
  hasShare: bool = false;
  private readonly share: SharedRecord;

  constructor(
    private readonly settings: Settings,
    private readonly configuredAtMs: f64,
  ) {
    this.share = new SharedRecord(settings.scope, "share", Field.Count);
  }

  /** Loads the latest share, which any VM of this Envoy may have received. */
  refresh(nowMs: f64): void {
    const settings = this.settings;
    const share = this.share;
    // The newer of the share and the settings wins, so a pushed config works with the admitter
    // down.
    const isNewer = share.read() && share.get(Field.ReceivedAtMs) > this.configuredAtMs;
    this.mode = isNewer ? i32(share.get(Field.Mode)) : settings.mode;
    this.passPerSecond = isNewer ? share.get(Field.PassPerSecond) : settings.passPerSecond;
    this.passBurst = isNewer ? share.get(Field.PassBurst) : settings.passBurst;
    const fallback = isNewer ? share.get(Field.FallbackPerSecond) : settings.requestsPerSecond;

    this.hasShare = share.get(Field.ExpiresAtMs) > nowMs;
    this.requestsPerSecond = this.hasShare ? share.get(Field.RequestsPerSecond) : fallback;
    this.unitsPerSecond = this.hasShare ? share.get(Field.UnitsPerSecond) : Infinity;
  }

  /** Stores the admitter's response for every VM. Returns false if it is not a valid share. */
  accept(json: Json, nowMs: f64): bool {
    if (!isShare(json)) return false;
    const share = this.share;
    const brake = json.get("unitsPerSecond");
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      share.read();
      share.set(Field.ReceivedAtMs, nowMs);
      share.set(Field.ExpiresAtMs, nowMs + json.get("validForMs").number);
      share.set(Field.RequestsPerSecond, json.get("requestsPerSecond").number);
      share.set(Field.UnitsPerSecond, brake.kind === Kind.Null ? Infinity : brake.number);
      share.set(Field.FallbackPerSecond, json.get("fallbackRequestsPerSecond").number);
      share.set(Field.PassPerSecond, json.get("perPass").get("perSecond").number);
      share.set(Field.PassBurst, json.get("perPass").get("burst").number);
      share.set(Field.Mode, parseMode(json.get("mode").text));
      if (share.write()) break;
    }
    this.refresh(nowMs);
    return true;
  }
}
