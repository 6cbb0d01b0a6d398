import { join } from "node:path";
import { packageFile } from "../../service/package-file.ts";

/** The package leaves the stock apps' files out, so this path exists only in a checkout. */
export function stockAppFile(name: string): string {
  return join(packageFile("."), "tools/stock-apps", name);
}
