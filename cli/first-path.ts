import type { Config } from "../contracts/config/config.ts";
import type { Route } from "../contracts/config/routes.ts";

/** A path that the first route of this class matches. */
export function firstPath({ routes }: Config, kind: Route["class"]): string | undefined {
  return routes.find((route) => route.class === kind)?.path.replace(/\*$/, "");
}
