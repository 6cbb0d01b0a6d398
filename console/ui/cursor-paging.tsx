// Paging for lists whose length is not known, where each page says where the next one starts.
import type { VNode } from "preact";
import { useState } from "preact/hooks";

interface Pages {
  /** Where the present page starts. Undefined on the first. */
  cursor: number | undefined;
  back: () => void;
  forward: (cursor: number) => void;
}

export function usePages(): Pages {
  const [cursors, setCursors] = useState<number[]>([]);
  return {
    cursor: cursors.at(-1),
    back: () => setCursors(cursors.slice(0, -1)),
    forward: (cursor) => setCursors([...cursors, cursor]),
  };
}

export function CursorPaging({ pages, next }: { pages: Pages; next: number | null }): VNode | null {
  if (pages.cursor === undefined && next === null) return null;
  return (
    <div class="buttons">
      <button type="button" disabled={pages.cursor === undefined} onClick={pages.back}>
        Previous
      </button>
      <button type="button" disabled={next === null} onClick={() => pages.forward(next ?? 0)}>
        Next
      </button>
    </div>
  );
}
