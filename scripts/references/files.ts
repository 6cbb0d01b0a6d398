import { configJsonSchema } from "../../contracts/config/json-schema.ts";
import { configPage } from "./config-page.ts";

/** Each file's contents, by its path from the root. */
export function generatedFiles(): Promise<Record<string, string>> {
  return Promise.resolve({
    "surgegate.schema.json": `${JSON.stringify(configJsonSchema(), null, 2)}\n`,
    "docs/config.md": configPage(),
  });
}
