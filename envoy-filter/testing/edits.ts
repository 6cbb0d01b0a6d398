// Changes to a rendered Envoy config, for the `edit` of `startSite`.
import { envoyPieces } from "../../render/envoy/pieces.ts";

export const managerOf = (bootstrap, listener = 0) =>
  bootstrap.static_resources.listeners[listener].filter_chains[0].filters[0].typed_config;

export const routesOf = (manager) => manager.route_config.virtual_hosts[0].routes;
export const pluginOf = (manager) => manager.http_filters[0].typed_config.config;

/** Envoy answers in the backend's place, so that a test can send far more. */
export function answerDirectly(bootstrap) {
  for (const route of routesOf(managerOf(bootstrap))) {
    delete route.route;
    route.direct_response = { status: 200 };
  }
}

/** Turns it into somebody's own Envoy, with one route to the backend, and pastes the pieces in. */
export function pastePieces(bootstrap, { loaded }) {
  const manager = managerOf(bootstrap);
  const pieces = envoyPieces(loaded, pluginOf(manager).vm_config.code.local.filename);
  manager.http_filters = [...pieces.httpFilters, manager.http_filters.at(-1)];
  manager.local_reply_config = pieces.localReplies;
  manager.access_log = pieces.accessLoggers;
  manager.route_config.virtual_hosts[0].routes = [
    { match: { prefix: "/" }, route: { cluster: "backend" } },
  ];
}

export const layouts = [
  { layout: "the whole envoy.yaml", edit: undefined },
  { layout: "the pasted pieces", edit: pastePieces },
];
