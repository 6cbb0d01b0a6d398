/** Few enough rows for any statement's limit on parameters. */
const ROWS_AT_ONCE = 512;

/**
 * Splits a list for statements. The sizes are powers of two, so that a few prepared statements serve
 * lists of any length.
 */
export function* chunksOf<Item>(items: readonly Item[]): Generator<Item[]> {
  let size = ROWS_AT_ONCE;
  for (let start = 0; start < items.length; start += size) {
    while (size > items.length - start) size /= 2;
    yield items.slice(start, start + size);
  }
}
