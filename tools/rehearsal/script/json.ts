// JSON whose large whole numbers stay exact, since they are often the ids of orders or baskets.

declare global {
  interface JSON {
    rawJSON(text: string): unknown;
  }
}

const MAX_JSON_DEPTH = 100;

export type JsonPath = (string | number)[];

/** Undefined if the text is not JSON, or is nested too deeply to read. */
export function parseJson(text: string): unknown {
  const keepExact = (_: string, value: unknown, context?: { source?: string }): unknown =>
    /^-?\d{16,}$/.test(context?.source ?? "") ? BigInt(context?.source ?? "") : value;
  try {
    return JSON.parse(text, keepExact);
  } catch {
    return undefined;
  }
}

export function stringifyJson(json: unknown): string {
  return JSON.stringify(json, (_, value: unknown) =>
    typeof value === "bigint" ? JSON.rawJSON(String(value)) : value,
  );
}

/** A copy in which `change` has replaced each value that is no list or object, down to a limit. */
export function mapLeaves(
  json: unknown,
  change: (leaf: unknown, path: JsonPath) => unknown,
  path: JsonPath = [],
): unknown {
  if (typeof json !== "object" || json === null) return change(json, path);
  if (path.length >= MAX_JSON_DEPTH) return json;
  if (Array.isArray(json))
    return json.map((item, index) => mapLeaves(item, change, [...path, index]));
  return Object.fromEntries(
    Object.entries(json).map(([key, value]) => [key, mapLeaves(value, change, [...path, key])]),
  );
}

export function leavesOf(json: unknown): { leaf: unknown; path: JsonPath }[] {
  const leaves: { leaf: unknown; path: JsonPath }[] = [];
  mapLeaves(json, (leaf, path) => leaves.push({ leaf, path }));
  return leaves;
}
