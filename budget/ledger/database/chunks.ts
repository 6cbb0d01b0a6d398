/** Small enough for every database's limit on the parameters of a statement. */
const MAX_ROWS = 512;

/**
 * Splits a list into chunks that each fit one SQL statement. The sizes are powers of two, so that a
 * few prepared statements serve lists of any length.
 */
export function* chunksOf<Item>(items: readonly Item[]): Generator<Item[]> {
  let size = MAX_ROWS;
  for (let start = 0; start < items.length; start += size) {
    while (size > items.length - start) size /= 2;
    yield items.slice(start, start + size);
  }
}
