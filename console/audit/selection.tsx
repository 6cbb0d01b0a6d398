// Which cases of the list are ticked.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Case } from "../../contracts/messages/reconcile.ts";
import type { Column } from "../ui/table.tsx";

export interface CaseSelection {
  /** `all` stands for every open case that matches the filter, on whichever page. */
  ids: ReadonlySet<number> | "all";
  set: (cases: Case[], isSelected: boolean) => void;
  selectAll: () => void;
  clear: () => void;
}

const NONE: ReadonlySet<number> = new Set();

/** The selection lasts across pages. It ends with its filter, so no hidden case stays selected. */
export function useSelection(filter: string): CaseSelection {
  const [state, setState] = useState<{ filter: string; ids: CaseSelection["ids"] }>({
    filter,
    ids: NONE,
  });
  const ids = state.filter === filter ? state.ids : NONE;
  if (state.filter !== filter) setState({ filter, ids });
  return {
    ids,
    set: (cases, isSelected) => {
      const before = ids === "all" ? NONE : ids;
      const changed = new Set(cases.map(({ id }) => id));
      setState({ filter, ids: isSelected ? before.union(changed) : before.difference(changed) });
    },
    selectAll: () => setState({ filter, ids: "all" }),
    clear: () => setState({ filter, ids: NONE }),
  };
}

const canBeDecided = ({ status, decisions, awaitsResolution }: Case): boolean =>
  status === "open" && decisions.length > 0 && awaitsResolution === null;

function CaseCheckbox(props: { cases: Case[]; selection: CaseSelection; label?: string }): VNode {
  const { cases, selection, label } = props;
  const { ids } = selection;
  return (
    <input
      type="checkbox"
      aria-label={label}
      checked={ids === "all" || cases.every(({ id }) => ids.has(id))}
      disabled={ids === "all"}
      onChange={(event) => selection.set(cases, event.currentTarget.checked)}
    />
  );
}

export function selectColumn(selection: CaseSelection): Column<Case> {
  return {
    title: "Select",
    cell: (row) =>
      canBeDecided(row) && (
        <CaseCheckbox cases={[row]} selection={selection} label={`Select case ${row.id}`} />
      ),
  };
}

export function SelectPage({
  cases,
  selection,
}: {
  cases: Case[];
  selection: CaseSelection;
}): VNode | null {
  const selectable = cases.filter(canBeDecided);
  if (selectable.length === 0) return null;
  return (
    <label class="tick">
      <CaseCheckbox cases={selectable} selection={selection} />
      Select this page
    </label>
  );
}
