import type { ComponentChildren, TargetedSubmitEvent, VNode } from "preact";
import { useTask } from "../api/use-task.ts";
import { withLabel } from "./field-errors.ts";
import { Failure } from "./messages.tsx";

/** The text of a field, by its name. */
export type Fields = (name: string) => string;

export interface FormProps {
  /** The label of the submit button. */
  action: string;
  /** The label of the other button. */
  cancel?: string;
  isDangerous?: boolean;
  /** If it rejects, the form keeps what was typed, and shows the error until that is edited. */
  onSubmit: (field: Fields) => Promise<void>;
  onCancel?: () => void;
  children: ComponentChildren;
}

export function Form({
  action,
  cancel = "Cancel",
  isDangerous,
  onSubmit,
  onCancel,
  children,
}: FormProps): VNode {
  const { isBusy, failure, run, clearFailure } = useTask({ keepsFailure: true });
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = event.currentTarget;
    const data = new FormData(form);
    run(async () => {
      try {
        await onSubmit((name) => (data.get(name) as string | null) ?? "");
      } catch (error) {
        throw withLabel(error, form);
      }
    });
  };
  return (
    <form onSubmit={submit} onInput={clearFailure}>
      {children}
      <Failure message={failure} />
      <div class="buttons">
        {onCancel && (
          <button type="button" onClick={onCancel}>
            {cancel}
          </button>
        )}
        <button type="submit" class={isDangerous ? "danger" : "primary"} aria-busy={isBusy}>
          {action}
        </button>
      </div>
    </form>
  );
}
