import { beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { vectorRoutes } from "../../contracts/vectors/paths.ts";
import { loadedConfig } from "../../test/support/fixtures.ts";
import { renderEnvoyFiles } from "./files.ts";
import { loadValidator } from "./testing/schemas.ts";

const full = {
  routes: vectorRoutes,
  rooms: { sale: {}, vip: {} },
  admitter: { url: "http://admitter:8080" },
};
const filter = { envoyGateway: { listeners: ["default/eg/http", "default/eg/https"] } };
const RESOURCES = [
  "istio/3-filter.yaml",
  "istio/off/filter.yaml",
  "envoy-gateway/2-proxy.yaml",
  "envoy-gateway/3-filter.yaml",
  "envoy-gateway/off/filter.yaml",
];

let problemsOf;
beforeAll(async () => {
  problemsOf = await loadValidator();
});

describe.each(RESOURCES)("%s", (name) => {
  const render = async (input) =>
    parse((await renderEnvoyFiles(loadedConfig({ ...input, filter })))[name]);

  it.each([full, {}])("fits its published schema (%#)", async (input) => {
    expect(problemsOf(await render(input))).toEqual([]);
  });

  it("would not with a misspelt field", async () => {
    const resource = await render(full);
    resource.spec.selectr = {};
    expect(problemsOf(resource)).toMatchObject([{ params: { additionalProperty: "selectr" } }]);
  });
});
