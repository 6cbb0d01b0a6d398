import type { VNode } from "preact";
import { useState } from "preact/hooks";

interface Pages {
  /** Where the present page starts. Undefined on the first. */
  cursor: number | undefined;
  back: () => void;
  forward: (cursor: number) => void;
}

export function usePages(): Pages {
  const [trail, setTrail] = useState<number[]>([]);
  return {
    cursor: trail.at(-1),
    back: () => setTrail(trail.slice(0, -1)),
    forward: (cursor) => setTrail([...trail, cursor]),
  };
}

export function Pager({ pages, next }: { pages: Pages; next: number | null }): VNode | null {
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
