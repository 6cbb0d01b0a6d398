// Secrets come from the VM's environment, because the settings show in Envoy's config dump. A
// missing secret is only logged: rejecting the settings would stop Envoy, and core requests with
// it.
import { environmentVariable, logError } from "./host/host";
import { isSecret, parsePassKeys, PassKey } from "./pass/keys";
import { trimmed } from "./text/ascii";

export function readPassKeys(): PassKey[] {
  const keys = parsePassKeys(environmentVariable("SURGEGATE_PASS_KEYS"));
  if (keys.length === 0) {
    logError(
      'gated routes are closed: set SURGEGATE_PASS_KEYS to up to 8 of "id:secret", ' +
        "joined by commas, with distinct ids and secrets of at least 32 characters",
    );
  }
  return keys;
}

/** Empty when there is none. */
export function readControlKey(): string {
  const key = trimmed(environmentVariable("SURGEGATE_CONTROL_KEY"));
  if (isSecret(key)) return key;
  logError("no reports are sent: set SURGEGATE_CONTROL_KEY to the admitter's key");
  return "";
}
