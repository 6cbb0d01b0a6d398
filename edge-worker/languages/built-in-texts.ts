import { en } from "./en.ts";
import { ja } from "./ja.ts";
import type { Translation } from "./translation.ts";

export const BUILT_IN = new Map<string, Translation>([
  ["en", en],
  ["ja", { page: { ...en.page, ...ja.page }, error: ja.error }],
]);
