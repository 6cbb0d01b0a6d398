import type { ComponentChildren, VNode } from "preact";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** `prose` wraps, and takes a whole line on a phone. */
  kind?: "number" | "prose";
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
}

/** On a phone each row becomes a block, and `data-title` labels its cells. */
export function Table<Row>({ label, columns, rows }: TableProps<Row>): VNode {
  return (
    <div class="table" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map(({ title, kind }) => (
              <th key={title} class={kind} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} class={kind} data-title={title}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
