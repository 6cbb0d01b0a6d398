// Paging for tables whose number of rows is known.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { formatNumber } from "../text/format.ts";
import { type Column, Table } from "./table.tsx";

export const PAGE_SIZE = 50;

interface PagingProps {
  offset: number;
  total: number;
  size?: number;
  onMove: (offset: number) => void;
}

export function Paging({ offset, total, size = PAGE_SIZE, onMove }: PagingProps): VNode | null {
  const lastOffset = Math.max(0, Math.ceil(total / size) - 1) * size;
  // Rows can leave a list, and then the page that was open may be past its end.
  const isPastEnd = offset > 0 && offset >= total;
  useEffect(() => {
    if (isPastEnd) onMove(lastOffset);
  }, [isPastEnd, lastOffset, onMove]);
  if (offset === 0 && total <= size) return null;
  const end = Math.min(offset + size, total);
  return (
    <div class="buttons paging">
      <span class="soft">
        {formatNumber(offset + 1)}–{formatNumber(end)} of {formatNumber(total)}
      </span>
      <button
        type="button"
        disabled={offset === 0}
        onClick={() => onMove(Math.max(0, offset - size))}
      >
        Previous
      </button>
      <button type="button" disabled={end === total} onClick={() => onMove(end)}>
        Next
      </button>
    </div>
  );
}

const LOCAL_PAGE_SIZE = 20;

/** A table whose rows are all in the browser already. */
export function PagedTable<Row>(props: {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
}): VNode {
  const [offset, setOffset] = useState(0);
  return (
    <>
      <Table {...props} rows={props.rows.slice(offset, offset + LOCAL_PAGE_SIZE)} />
      <Paging offset={offset} total={props.rows.length} size={LOCAL_PAGE_SIZE} onMove={setOffset} />
    </>
  );
}
