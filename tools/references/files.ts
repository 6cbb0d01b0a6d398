import { renderEnvoy } from "../../render/envoy/bootstrap.ts";
import { renderRootWranglerToml } from "../../render/worker.ts";
import { configJsonSchema } from "../../contracts/config/json-schema.ts";
import { loadConfig } from "../../service/config/load.ts";
import { packageFile } from "../../service/package-file.ts";
import { configPage } from "./config-page.ts";

/** Each file's contents, by its path from the root. */
export async function generatedFiles(): Promise<Record<string, string>> {
  const rootConfig = await loadConfig({ config: packageFile("surgegate.yaml") });
  return {
    "envoy.yaml": renderEnvoy(rootConfig),
    "wrangler.toml": await renderRootWranglerToml(rootConfig),
    "surgegate.schema.json": `${JSON.stringify(configJsonSchema(), null, 2)}\n`,
    "docs/reference/config.md": configPage(),
  };
}
