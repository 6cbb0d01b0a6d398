import type { ComponentChildren, TargetedSubmitEvent, VNode } from "preact";
import { useTask } from "../api/use-task.ts";
import { Failure } from "./messages.tsx";

/** The text of a field, by its name. */
export type Fields = (name: string) => string;

export interface FormProps {
  /** The label of the submit button. */
  action: string;
  isDangerous?: boolean;
  /** If it rejects, the form shows the error and keeps what was typed. */
  onSubmit: (field: Fields) => Promise<void>;
  onCancel?: () => void;
  children: ComponentChildren;
}

export function Form({ action, isDangerous, onSubmit, onCancel, children }: FormProps): VNode {
  const { isBusy, failure, run } = useTask();
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    run(() => onSubmit((name) => (data.get(name) as string | null) ?? ""));
  };
  return (
    <form onSubmit={submit}>
      {children}
      <Failure message={failure} />
      <div class="buttons">
        {onCancel && (
          <button type="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        <button type="submit" class={isDangerous ? "danger" : "primary"} aria-busy={isBusy}>
          {action}
        </button>
      </div>
    </form>
  );
}
