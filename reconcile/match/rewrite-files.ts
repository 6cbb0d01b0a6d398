import { type DuckDb, parquet } from "../duckdb.ts";

interface Rewrite {
  /** Names the new files in the scratch folder. */
  name: string;
  /** An SQL condition. A file with no row that meets it is not rewritten. */
  ifAnyRow: string;
  /** Gives the query of a file's new rows, from the FROM clause that reads its old ones. */
  query: (from: string) => string;
}

/** Returns the Parquet files in their order, with a new file in place of each that was rewritten. */
export async function rewriteFiles(
  duckdb: DuckDb,
  files: string[],
  { name, ifAnyRow, query }: Rewrite,
): Promise<string[]> {
  const results: string[] = [];
  for (const file of files) {
    const from = `FROM ${parquet([file])}`;
    const matching = await duckdb.all(`SELECT 1 ${from} WHERE ${ifAnyRow} LIMIT 1`);
    results.push(matching.length > 0 ? await duckdb.save(name, query(from)) : file);
  }
  return results;
}
